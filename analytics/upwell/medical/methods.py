"""The names of the classifiers. Light to import, because the command line lists them."""

METHODS = ("model", "keyword", "decision-tree", "naive-bayes")
