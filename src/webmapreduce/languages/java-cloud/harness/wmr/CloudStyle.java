package wmr;

import com.acnlabs.CloudMapReduce.mapreduce.Mapper;
import com.acnlabs.CloudMapReduce.mapreduce.Reducer;
import com.acnlabs.CloudMapReduce.mapreduce.TaskHooks;
import java.util.List;

/** Classes of any name that implement Cloud MapReduce's Mapper or Reducer. */
final class CloudStyle implements Style {
    @Override
    public String imports() {
        return "import java.io.*; import java.util.*; import wmr.Wmr; "
                + "import com.acnlabs.CloudMapReduce.mapreduce.*; import com.acnlabs.CloudMapReduce.performance.*; ";
    }

    @Override
    public Class<?> find(String role) throws Unfit, ClassNotFoundException {
        Class<?> wanted = role.equals("mapper") ? Mapper.class : Reducer.class;
        List<Class<?>> found = Classes.ofType(wanted);
        if (found.size() != 1) {
            throw new Unfit("it needs one class that implements " + wanted.getSimpleName() + ", and has "
                    + (found.isEmpty() ? "none" : found.size()) + ".");
        }
        return found.get(0);
    }

    @Override
    public Program load(String role) throws Exception {
        return new CloudProgram((TaskHooks) Classes.instance(find(role)));
    }

    @Override
    public String explain(String message) {
        if (message.contains("class MapReduceApp") || message.contains("CloudMapReduce.application")) {
            return "there is no MapReduceApp here, because the site starts the job. "
                    + "Remove its import, \"extends MapReduceApp\", and the methods run and main.";
        }
        if (message.contains("S3FileSystem")) {
            return "there is no S3FileSystem here, because map is given each line as its value. "
                    + "Remove its import, the constructor that takes it, and the code that downloads files.";
        }
        return null;
    }
}
