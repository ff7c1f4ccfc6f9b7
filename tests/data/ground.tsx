<?xml version="1.0" encoding="UTF-8"?>
<tileset name="ground" tilewidth="32" tileheight="32" margin="1" spacing="2" tilecount="6" columns="3">
 <image source="ground.png" width="102" height="68"/>
 <tile id="4">
  <objectgroup>
   <object id="1" x="1.3" y="30.6"><polygon points="0,0 29.2,-31.9 29.4,0.3"/></object>
  </objectgroup>
 </tile>
</tileset>
