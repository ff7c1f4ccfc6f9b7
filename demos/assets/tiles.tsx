<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="tiles" tilewidth="16" tileheight="16" tilecount="52" columns="8">
 <image source="tiles.png" width="128" height="112" />
 <tile id="32">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,0 16,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="34">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="36" type="one-way" />
 <tile id="38" type="ladder" />
 <tile id="39" type="hazard">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="2,10 14,10 14,16 2,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="40" type="hazard">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,12 16,12 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
</tileset>
