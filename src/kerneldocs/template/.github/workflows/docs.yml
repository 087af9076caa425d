name: Docs
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    env:
      KERNELDOCS_OWED: allow
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/cache@v5
        with:
          path: |
            .cache/kerneldocs
            ~/.cache/kerneldocs
          key: kerneldocs-${{ github.sha }}
          restore-keys: kerneldocs-
      - run: pip install -r requirements.txt
      - run: pytest --kerneldocs docs
      - run: kerneldocs status --check
      - run: mkdocs build --strict
      # To publish the emulator's results, remove `--device gpu` here and `env` above.
      - name: Deploy nothing while a GPU run is owed
        if: github.event_name == 'push'
        run: kerneldocs status --check --device gpu
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
  deploy:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v5
