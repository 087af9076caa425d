site_name: kerneldocs
site_description: CUDA thread indexing, explained with examples that really ran
# Where the site is published. Only the 404 page and the sitemap need it.
site_url: !ENV [SITE_URL, null]

theme:
  name: material
  custom_dir: overrides
  font: false  # no requests to other hosts
  logo: assets/favicon.svg
  favicon: assets/favicon.svg
  features:
    - content.code.copy
    - content.tabs.link
    - navigation.footer
    - navigation.indexes
    - navigation.sections
    - navigation.tabs
    - navigation.top
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

plugins:
  - meta
  - search  # docs/assets/search/ ranks its index
  - kerneldocs:
      # A notebook takes 10 s alone, and far longer on a small machine that runs the tests too.
      timeout: 120
  - mkdocs-jupyter:
      include: ["*.ipynb"]
      include_source: true
  - redirects:
      # A page that moves gets a line here; tests/site/addresses.txt holds us to that.
      redirect_maps:
        archive/writing/cuda-thread-indexing-explained-288.md: archive/cuda-thread-indexing-explained.md

extra_css:
  - assets/theme.css
  - assets/site.css

extra_javascript:
  - assets/old-addresses.js
  - assets/search/highlight.js
  - assets/theme.js

extra:
  # Material and mkdocs-redirects print banners about MkDocs 2, which pyproject.toml rules out.
  # Only these variables silence them, and Material reads its own before any plugin loads.
  no_banners:
    - !!python/object/apply:operator.setitem [!!python/name:os.environ "", NO_MKDOCS_2_WARNING, "true"]
    - !!python/object/apply:operator.setitem [!!python/name:os.environ "", DISABLE_MKDOCS_2_WARNING, "true"]

validation:
  anchors: warn

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - pymdownx.details
  - pymdownx.keys
  - pymdownx.tabbed:
      alternate_style: true
  - toc:
      permalink: true

nav:
  - Home: index.md
  - Learn:
      - briefing.md
      - "Part 1: The right index":
          - lessons/thread-id.md
          - lessons/guard.md
          - lessons/grid-size.md
          - lessons/grid-stride.md
          - lessons/images.md
          - lessons/volumes.md
          - lessons/warps.md
          - lessons/shared-memory.md
          - lessons/mtrnn.md
      - "Part 2: What an index costs":
          - lessons/timing.md
          - lessons/coalescing.md
          - lessons/bank-conflicts.md
          - lessons/divergence.md
          - lessons/reduction.md
          - lessons/prefix-sum.md
          - lessons/stencils.md
          - lessons/histograms.md
          - lessons/matrix-product.md
      - mistakes.md
      - Beyond CUDA C++:
          - dialects.md
          - lessons/alpaka.md
          - notebooks/indexing-with-cupy.ipynb
          - notebooks/image-by-block.ipynb
  - Practise:
      - exercises/index.md
      - exercises/thread-id.md
      - exercises/double.md
      - exercises/guard.md
      - exercises/grid-size.md
      - exercises/grid-stride.md
      - exercises/pixel-index.md
      - exercises/pitch.md
      - exercises/transpose.md
      - exercises/find-the-bug.md
      - exercises/flatten-3d.md
      - exercises/coordinates.md
      - exercises/reverse-block.md
      - exercises/coalesce-rows.md
      - exercises/column-sums.md
      - exercises/pad-the-tile.md
      - exercises/branch-by-warp.md
      - exercises/block-sum.md
      - exercises/warp-sum.md
      - exercises/block-scan.md
      - exercises/find-the-race.md
      - exercises/stencil-halo.md
      - exercises/blur-tile.md
      - exercises/histogram.md
      - exercises/tiled-product.md
      - playground.md
  - Explorer: explorer.md
  - Cheat sheet: cheat-sheet.md
  - Archive:
      - archive/cuda-thread-indexing-explained.md
      - archive/context.md
      - archive/sources.md
  - Manual:
      - manual/index.md
      - manual/snippets.md
      - manual/figures.md
      - manual/counts.md
      - manual/libraries.md
      - manual/options.md
      - manual/recordings.md
      - manual/remote.md
      - manual/commands.md
      - manual/api.md
      - manual/emulator.md
      - manual/cupy.md
      - manual/conformance.md
      - manual/numba.md
      - manual/exercises.md
      - manual/ci.md
      - manual/zensical.md
      - manual/benchmarks.md
      - manual/architecture.md
