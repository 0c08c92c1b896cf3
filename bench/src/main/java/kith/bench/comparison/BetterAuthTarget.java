package kith.bench.comparison;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import kith.bench.load.KithProcess;
import kith.bench.load.RequestSpec;
import kith.bench.load.ServerUnderTest;
import kith.bench.load.TempDirectories;
import kith.local.process.Processes;
import kith.local.process.ServerProcess;
import kith.local.process.ToolPaths;

/** Better Auth on SQLite, with its username, bearer and admin plugins. bench/better-auth/server.mjs runs and seeds it. */
final class BetterAuthTarget extends BenchmarkTarget implements AutoCloseable {
    private final ServerProcess serverProcess;
    private final ServerUnderTest server;
    private final List<String> tokens;
    private int loginCount;

    BetterAuthTarget() throws IOException {
        Path workingDirectory = TempDirectories.createDirectory();
        Processes.runCommand(
                workingDirectory, "cp", "-R", ToolPaths.getProjectRoot().resolve("bench/better-auth") + "/.", ".");
        Processes.runCommand(workingDirectory, "npm", "install", "--no-audit", "--no-fund");
        int port = ServerProcess.findFreePort();
        serverProcess = ServerProcess.startServer(
                List.of("node", workingDirectory + "/server.mjs", "" + port, "" + USER_COUNT, KithProcess.PASSWORD),
                Map.of("NODE_ENV", "production", "BETTER_AUTH_TELEMETRY", "0"),
                port,
                workingDirectory.resolve("server.log"));
        server = ServerUnderTest.of(serverProcess);
        tokens = IntStream.range(0, CALLER_COUNT)
                .mapToObj(_ ->
                        server.executeRequest(buildLoginRequest()).path("token").asString())
                .toList();
    }

    @Override
    public ServerUnderTest getServer() {
        return server;
    }

    @Override
    public RequestSpec buildGetUserRequest() {
        int userIndex = zipfSampler.sampleIndex(USER_COUNT);
        return RequestSpec.createGet(
                "/api/auth/admin/get-user?id=id" + userIndex, tokens.getFirst(), formatUsernameField(userIndex));
    }

    @Override
    public RequestSpec buildGetCurrentUserRequest() {
        int userIndex = zipfSampler.sampleIndex(CALLER_COUNT);
        return RequestSpec.createGet("/api/auth/get-session", tokens.get(userIndex), formatUsernameField(userIndex));
    }

    @Override
    public RequestSpec buildLookupRequest() {
        int userIndex = zipfSampler.sampleIndex(USER_COUNT);
        return RequestSpec.createGet(
                "/api/auth/admin/list-users?filterField=username&filterValue=user" + userIndex,
                tokens.getFirst(),
                formatUsernameField(userIndex));
    }

    @Override
    public RequestSpec buildLoginRequest() {
        int userIndex = loginCount++ % CALLER_COUNT;
        return RequestSpec.createJsonRequest(
                "POST",
                "/api/auth/sign-in/username",
                null,
                Map.of("username", "user" + userIndex, "password", KithProcess.PASSWORD),
                200,
                formatUsernameField(userIndex));
    }

    @Override
    public RequestSpec buildRegisterRequest() {
        String username = generateUsername();
        return RequestSpec.createJsonRequest(
                "POST",
                "/api/auth/sign-up/email",
                null,
                Map.of(
                        "username",
                        username,
                        "name",
                        username,
                        "email",
                        username + "@example.com",
                        "password",
                        KithProcess.PASSWORD),
                200,
                username);
    }

    @Override
    public void close() throws IOException {
        serverProcess.close();
    }
}
