# Jupyter Book 1 settings. Build with `course build`, which takes book/ as the source folder.
title: Line of Best Fit
author: ""
copyright: ""
logo: _static/logo.svg

execute:
  execute_notebooks: cache
  timeout: 300  # seconds for one cell
  run_in_temp: true
  raise_on_error: true
  stderr_output: error

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  favicon: _static/logo.svg

latex:
  use_jupyterbook_latex: false  # the PDF is printed from the site

sphinx:
  config:
    # The whole list, so as to leave out Jupyter Book's live code, which needs a server.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_external_toc
      - sphinx_book_theme
      - sphinx_comments  # idle, but Jupyter Book always passes it settings
      - sphinx_copybutton
      - sphinx_design
      - sphinx_togglebutton
      - sphinx.ext.mathjax
      - autograder.book.extension
      - autograder.book.interactive
    language: en
    myst_heading_anchors: 3
    nb_merge_streams: true
    # A chapter's source holds the practice answers and hidden cells; readers get a notebook.
    html_copy_source: false
    # Summaries are fetched, which a page opened from disk may not do.
    html_show_search_summary: false
    html_show_copyright: false
    html_use_index: false
    html_context: {default_mode: auto}
    mathjax_path: mathjax/tex-chtml.js
    mathjax3_config:
      # The menu's speech and renderer options load from the network.
      options: {enableMenu: false}
    html_theme_options:
      logo: {text: Line of Best Fit, alt_text: ""}
      navbar_persistent: []
      home_page_in_toc: false
      search_bar_text: Search the book
      toc_title: On this page
      use_download_button: false
      use_fullscreen_button: false
      footer_content_items: []
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
