site_name: meanshift-spec
site_description: The specification, oracle and conformance suite for mean shift and k-means
copyright: Specification 1.2
site_url: !ENV [SITE_URL, null] # the publishing workflow sets these two
repo_url: !ENV [REPO_URL, null]
edit_uri: ""
strict: true
use_directory_urls: false # so that the built site also opens from a folder

theme:
  name: material
  font: false
  features: [navigation.tabs, navigation.footer, content.code.copy]
  icon:
    logo: material/target
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Light }
extra:
  generator: false
extra_css: [assets/site.css]
extra_javascript: [{ path: assets/search.js, defer: true }]

hooks: [docs/hooks/build.py]
exclude_docs: |
  /hooks/
not_in_nav: | # other pages link to these
  /clauses/
  /pairs/
  /spec/*.*/
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

plugins:
  - search
  - mkdocstrings:
      enable_inventory: false
      handlers:
        python:
          paths: [reference, conformance]
          options:
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            docstring_section_style: list
            filters: ["!^_", "!^(rules|prepare|choose_bandwidth)$"]

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

nav:
  - Home: index.md
  - install.md
  - Specification:
      - spec/index.md
      - spec/conformance.md
      - spec/essentials.md
      - spec/flat.md
      - spec/bandwidth.md
      - spec/random.md
      - spec/kmeans.md
      - spec/kernels.md
      - spec/bandwidth-rules.md
      - spec/tracking.md
      - spec/images.md
      - spec/calling.md
      - spec/choices.md
      - spec/profiles.md
      - spec/rounding.md
      - spec/versions.md
      - spec/glossary.md
      - spec/bibliography.md
  - Check:
      - guides/check-your-implementation.md
      - guides/your-own-profile.md
      - guides/ci.md
      - guides/compare.md
      - guides/fuzzing.md
      - guides/verify.md
      - trust.md
      - mistakes.md
      - mutation-testing.md
  - Use:
      - guides/your-data.md
      - guides/choosing-a-bandwidth.md
      - guides/explain.md
      - guides/large-data.md
      - guides/kmeans.md
      - guides/images.md
      - guides/speed.md
  - Libraries:
      - differences.md
      - matrix.md
      - guides/translating-bandwidths.md
      - Each library:
          - libraries/commons-math.md
          - libraries/elki.md
          - libraries/faiss.md
          - libraries/jsat.md
          - libraries/ks.md
          - libraries/linfa.md
          - libraries/meanshift-rs.md
          - libraries/minibatch-kmeans.md
          - libraries/ml-kmeans.md
          - libraries/mlpack.md
          - libraries/mlpack-kmeans.md
          - libraries/muesli-kmeans.md
          - libraries/opencv.md
          - libraries/r-kmeans.md
          - libraries/rustyml.md
          - libraries/scikit-learn.md
          - libraries/scipy.md
          - libraries/scirs2.md
          - libraries/skmeans.md
          - libraries/smile.md
          - libraries/weka.md
          - libraries/javascript.md
  - Reference:
      - reference/commands.md
      - reference/api.md
      - reference/scikit-learn.md
      - reference/adapters.md
      - reference/protocol.md
      - reference/formats.md
      - reference/data-files.md
      - reference/judge.md
      - contributing.md
      - changelog.md
