import mlpack

found = mlpack.kmeans(input_=[[100.0], [100.0], [104.0], [104.0]], clusters=3)
print(sorted(found["centroid"].ravel().tolist()))
