package kith.local.process;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** Locates the project and the tools that {@code ./kith} installs. */
public final class ToolPaths {
    private ToolPaths() {}

    public static Path getProjectRoot() {
        return Path.of(requireEnvironmentVariable("KITH_HOME"));
    }

    public static String getPythonPath() {
        return getProjectRoot().resolve(".tools/run/bin/python").toString();
    }

    static String getScriptPath(String name) {
        return getProjectRoot().resolve("localstack/scripts").resolve(name).toString();
    }

    public static String getRedisServerPath() {
        return requireEnvironmentVariable("KITH_REDIS_SERVER");
    }

    static String getOpenSearchHome() {
        return requireEnvironmentVariable("OPENSEARCH_HOME");
    }

    private static String requireEnvironmentVariable(String name) {
        return requireNonNull(System.getenv(name), name + " is not set. Run this program through ./kith.");
    }
}
