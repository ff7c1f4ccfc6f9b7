site_name: ecs_platforms
site_description: Exact, repeatable 2D simulation for pygame
strict: true
use_directory_urls: false  # so that the built pages can be opened from a disk
theme:
  name: readthedocs
  highlightjs: false  # it would be fetched from the web
hooks:
  - .ci/reference.py
  - .ci/source_links.py
markdown_extensions:
  - attr_list  # for anchors that keep a name's case
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Start here:
      - tutorial.md
      - existing-projects.md
      - concepts.md
      - laws.md
      - glossary.md
  - Building a world:
      - paths.md
      - character.md
      - top-down.md
      - triggers.md
      - collisions.md
      - materials.md
      - attachments.md
      - path-search.md
      - walking.md
      - crowds.md
      - planning.md
      - flocks.md
      - rigid.md
      - saving.md
  - Making games:
      - window.md
      - input.md
      - scripts.md
      - interface.md
      - scenes.md
      - sound.md
      - display.md
      - animation.md
      - effects.md
      - camera.md
      - levels.md
      - roles.md
      - cells.md
      - rooms.md
      - level-files.md
      - recipes.md
  - Property-based testing:
      - testing.md
      - exploring.md
      - recordings.md
  - Headless runs:
      - headless.md
      - arrays.md
      - collecting.md
      - environments.md
      - studies.md
  - Look up:
      - command-line.md
      - performance.md
  - Reference:
      - All names: reference.md
      # .ci/reference.py makes these from the source.
      - api-ecs_platforms.md
      - api-steering.md
      - api-systems.md
      - api-levels.md
      - api-display.md
      - api-headless.md
      - api-headless-gym.md
      - api-headless-pettingzoo.md
      - api-testing.md
      - api-testing-strategies.md
      - api-demos.md
  - For contributors:
      - architecture.md
      - contributing.md
