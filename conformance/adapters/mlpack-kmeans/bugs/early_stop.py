import mlpack

X = [[100.0], [101.0], [110.0], [111.0]]
found = mlpack.kmeans(input_=X, clusters=2, initial_centroids=[[105.5], [0.0]])
print(found["centroid"].ravel().round(2).tolist())
