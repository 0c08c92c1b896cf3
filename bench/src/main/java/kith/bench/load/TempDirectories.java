package kith.bench.load;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The temporary directories of one benchmark run. They contain server logs, so only a successful run deletes them. */
public final class TempDirectories {
    private static final List<Path> DIRECTORIES = new ArrayList<>();

    private TempDirectories() {}

    public static Path createDirectory() throws IOException {
        DIRECTORIES.add(Files.createTempDirectory("kith-bench"));
        return DIRECTORIES.getLast();
    }

    public static void deleteDirectories() throws IOException {
        for (Path directory : DIRECTORIES) {
            MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        DIRECTORIES.clear();
    }
}
