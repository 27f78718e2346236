import faiss
import numpy as np

centres = np.float32([[10000, 10000], [10001, 10000]])
model = faiss.Kmeans(2, 2, min_points_per_centroid=1)
model.train(centres)
for copies in 1000, 100_000:
    labels = model.assign(np.tile(centres, (copies, 1)))[1]
    print(len(labels), "rows, distinct labels:", len(set(labels)))
