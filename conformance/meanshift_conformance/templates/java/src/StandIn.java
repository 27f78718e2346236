import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;

/** This is not your library. It lets the adapter run until yours is called. Delete it then. */
final class StandIn {
  static final String NAME = "stand-in (not your library)";

  record Found(List<double[]> centers, int[] labels) {}

  /** Lloyd's method. Each seed is the row that is farthest from the earlier ones. */
  static Found kmeans(double[][] rows, int k) {
    check(rows);
    require(k >= 1 && k <= rows.length, "k must be from 1 to the number of rows");
    List<double[]> centers = new ArrayList<>();
    double[] gaps = new double[rows.length];
    Arrays.fill(gaps, Double.POSITIVE_INFINITY);
    while (centers.size() < k) {
      double[] seed = rows[least(rows.length, i -> -gaps[i])];
      centers.add(seed);
      Arrays.setAll(gaps, i -> Math.min(gaps[i], distance(rows[i], seed)));
    }
    int[] labels = null;
    for (int pass = 0; pass < 300; pass++) {
      int[] nearest = new int[rows.length];
      Arrays.setAll(nearest, i -> least(k, c -> distance(rows[i], centers.get(c))));
      if (Arrays.equals(nearest, labels)) {
        break;
      }
      labels = nearest;
      for (int c = 0; c < k; c++) {
        int label = c;
        centers.set(c, mean(rows, i -> nearest[i] == label ? 1 : 0, centers.get(c)));
      }
    }
    return new Found(centers, labels);
  }

  static Found meanShift(double[][] rows, double h) {
    return climbAll(rows, h, u -> u <= 1 ? 1 : 0);
  }

  static Found kernelMeanShift(double[][] rows, double h) {
    return climbAll(rows, h, u -> Math.exp(-u * u / 2));
  }

  /** Every row climbs, and joins the first mode that is within half a bandwidth of its own. */
  private static Found climbAll(double[][] rows, double h, DoubleUnaryOperator weight) {
    check(rows);
    require(h > 0 && Double.isFinite(h), "the bandwidth must be positive and finite");
    List<double[]> centers = new ArrayList<>();
    int[] labels = new int[rows.length];
    for (int row = 0; row < rows.length; row++) {
      double[] position = rows[row];
      for (int move = 0; move < 300; move++) {
        double[] before = position;
        position = mean(rows, i -> weight.applyAsDouble(distance(rows[i], before) / h), before);
        if (distance(position, before) <= h / 1000) {
          break;
        }
      }
      int label = 0;
      while (label < centers.size() && distance(centers.get(label), position) > h / 2) {
        label++;
      }
      if (label == centers.size()) {
        centers.add(position);
      }
      labels[row] = label;
    }
    return new Found(centers, labels);
  }

  private static void check(double[][] rows) {
    String message = "X must be a table of finite numbers";
    require(rows.length > 0 && rows[0].length > 0, message);
    for (double[] row : rows) {
      require(row.length == rows[0].length && Arrays.stream(row).allMatch(Double::isFinite), message);
    }
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }

  private static double[] mean(double[][] rows, IntToDoubleFunction weigh, double[] otherwise) {
    double[] sums = new double[otherwise.length];
    double total = 0;
    for (int i = 0; i < rows.length; i++) {
      double weight = weigh.applyAsDouble(i);
      total += weight;
      for (int j = 0; j < sums.length; j++) {
        sums[j] += weight * rows[i][j];
      }
    }
    for (int j = 0; j < sums.length; j++) {
      sums[j] /= total;
    }
    return total == 0 ? otherwise : sums;
  }

  private static double distance(double[] a, double[] b) {
    double sum = 0;
    for (int j = 0; j < a.length; j++) {
      sum += (a[j] - b[j]) * (a[j] - b[j]);
    }
    return Math.sqrt(sum);
  }

  private static int least(int count, IntToDoubleFunction value) {
    int best = 0;
    for (int i = 1; i < count; i++) {
      if (value.applyAsDouble(i) < value.applyAsDouble(best)) {
        best = i;
      }
    }
    return best;
  }
}
