site_name: ecs_platforms
site_description: Exact, repeatable 2D simulation for pygame
strict: true
use_directory_urls: false  # so that the built pages can be opened from a disk
theme:
  name: readthedocs
  highlightjs: false  # it would be fetched from the web
hooks:
  - .ci/source_links.py
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Start:
      - tutorial.md
      - existing-projects.md
      - concepts.md
      - laws.md
  - Movement:
      - paths.md
      - character.md
      - top-down.md
      - triggers.md
      - collisions.md
      - materials.md
      - attachments.md
      - recipes.md
      - path-search.md
      - walking.md
      - crowds.md
      - planning.md
      - flocks.md
      - rigid.md
  - Games:
      - display.md
      - animation.md
      - effects.md
      - camera.md
      - window.md
      - input.md
      - scenes.md
      - sound.md
      - levels.md
      - roles.md
      - cells.md
      - rooms.md
      - level-files.md
      - saving.md
      - recordings.md
  - Without a window:
      - headless.md
      - arrays.md
      - collecting.md
      - environments.md
      - studies.md
      - testing.md
      - exploring.md
  - Look up:
      - reference.md
      - command-line.md
      - upgrading.md
      - performance.md
  - For contributors:
      - architecture.md
      - contributing.md
