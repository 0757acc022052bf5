"""Back ends, which turn vectors into accent scores, and the vote among them.

`projections` and `classifiers` hold scikit-learn estimators. `fitted` holds the arrays that they export.
"""
