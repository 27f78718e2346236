import java.io.StringReader;
import java.util.Arrays;
import weka.clusterers.SimpleKMeans;
import weka.core.Instances;

public class LastPass {
  public static void main(String[] arguments) throws Exception {
    var header = "@relation r\n@attribute x numeric\n@attribute y numeric\n@data\n";
    var rows = "6,16\n15,0\n17,17\n4,19\n12,5\n13,7\n1,15\n6,17\n3,18";
    var model = new SimpleKMeans();
    model.setPreserveInstancesOrder(true);
    model.setNumClusters(4);
    model.setMaxIterations(2);
    model.buildClusterer(new Instances(new StringReader(header + rows)));
    var labels = Arrays.toString(model.getAssignments());
    System.out.println(model.numberOfClusters() + " centres, and the labels " + labels);
  }
}
