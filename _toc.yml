# Pages are named relative to book/.
format: jb-book
root: index
parts:
  - caption: Before you start
    chapters:
      - file: setup
  - caption: The scikit-learn workflow
    numbered: 1
    chapters:
      - file: first-line
      - file: workflow
      - file: baselines
  - caption: Cost functions and metrics
    numbered: 1
    chapters:
      - file: least-squares
      - file: metrics
      - file: diagnostics
      - file: gradient-descent
  - caption: PyTorch
    numbered: 1
    chapters:
      - file: pytorch
      - file: features
  - caption: Choosing a model
    numbered: 1
    chapters:
      - file: validation
      - file: regularization
  - caption: Beyond the line
    numbered: 1
    chapters:
      - file: logistic
      - file: trees-and-neighbors
      - file: ensembles
  - caption: Reference
    chapters:
      - file: cheat-sheet
      - file: glossary
      - file: credits
