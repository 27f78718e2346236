import pandas as pd
from sklearn.cluster import MeanShift

X = pd.DataFrame([[0.0, 0.0], [5.0, 5.0]])
MeanShift(bandwidth=1, seeds=X).fit(X)
