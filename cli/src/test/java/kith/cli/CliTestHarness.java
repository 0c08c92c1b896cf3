package kith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kith.cli.api.Json;
import kith.cli.context.CommandContext;
import kith.cli.terminal.Terminal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Runs the CLI against a loopback stub server. The server returns queued responses, and accepts every row when the
 * queue is empty.
 */
abstract class CliTestHarness {
    record RecordedRequest(String route, Headers headers, int bodySizeBytes, JsonNode body) {}

    record CommandResult(int exitCode, String stdout, String stderr) {}

    private record StubResponse(int status, String body) {}

    /** A pseudo-status that closes the connection without a response. */
    static final int CLOSE_CONNECTION = 0;

    @TempDir
    Path tempDirectory;

    final List<RecordedRequest> recordedRequests = new CopyOnWriteArrayList<>();
    final List<Duration> recordedSleeps = new ArrayList<>();
    Supplier<String> lineReader;

    private final Queue<StubResponse> queuedResponses = new ConcurrentLinkedQueue<>();
    private HttpServer server;

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.createContext("/", this::handleRequest);
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    String getServerUrl() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    void enqueueResponse(int status, String body) {
        queuedResponses.add(new StubResponse(status, body.replace('\'', '"')));
    }

    CommandResult runCli(String... args) {
        var stdout = new StringWriter();
        var stderr = new StringWriter();
        var context = new CommandContext(
                Map.of("KITH_URL", getServerUrl(), "KITH_OPERATOR_KEY", "test-key"),
                new Terminal(new PrintWriter(stdout), new PrintWriter(stderr), lineReader),
                Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC),
                recordedSleeps::add);
        return new CommandResult(KithCli.executeCommand(context, args), stdout.toString(), stderr.toString());
    }

    CommandResult runImport(String dataset, String content, String... options) throws IOException {
        Path file = Files.writeString(tempDirectory.resolve("in"), content);
        return runCli(Stream.concat(Stream.of("import", dataset, file.toString()), Stream.of(options))
                .toArray(String[]::new));
    }

    List<JsonNode> getSentRows() {
        return recordedRequests.stream()
                .flatMap(request -> request.body.path("rows").valueStream())
                .toList();
    }

    List<Integer> getRequestSizes() {
        return recordedRequests.stream()
                .map(request -> request.body().path("rows").size())
                .toList();
    }

    /** Parses {@code text} after replacing single quotes with double quotes. */
    static JsonNode parseJson(String text) {
        return Json.parseObject(text.replace('\'', '"')).orElseThrow();
    }

    private void handleRequest(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] bodyBytes = exchange.getRequestBody().readAllBytes();
            JsonNode body = Json.MAPPER.readTree(bodyBytes);
            String route = exchange.getRequestMethod() + " " + exchange.getRequestURI();
            recordedRequests.add(new RecordedRequest(route, exchange.getRequestHeaders(), bodyBytes.length, body));
            StubResponse response = queuedResponses.isEmpty()
                    ? new StubResponse(200, "{\"created\":" + body.path("rows").size() + "}")
                    : queuedResponses.remove();
            if (response.status == 429) {
                exchange.getResponseHeaders().set("Retry-After", "3");
            }
            if (response.status != CLOSE_CONNECTION) {
                exchange.sendResponseHeaders(response.status, response.body.isEmpty() ? -1 : 0);
                if (!response.body.isEmpty()) {
                    exchange.getResponseBody().write(response.body.getBytes(UTF_8));
                }
            }
        }
    }
}
