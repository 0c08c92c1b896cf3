package kith.cli.context;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Clock;
import java.util.Map;
import java.util.Objects;
import kith.cli.api.AdminApiClient;
import kith.cli.api.Json;
import kith.cli.api.RequestAuthenticator;
import kith.cli.api.SigV4Authenticator;
import kith.cli.api.Sleeper;
import kith.cli.terminal.CommandException;
import kith.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** State shared by all commands: the global options, the service URL and the terminal. */
public final class CommandContext {
    private static final String DEFAULT_URL = "http://127.0.0.1:8080";

    @Option(
            names = "--url",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            description = "The base URL of the service.%nDefault: KITH_URL, or else " + DEFAULT_URL + ".")
    @Nullable
    String url;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print the result as one line of JSON.")
    boolean jsonOutput;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean helpRequested;

    private final Map<String, String> environment;
    private final Terminal terminal;
    private final Clock clock;
    private final Sleeper sleeper;

    public CommandContext(Map<String, String> environment, Terminal terminal, Clock clock, Sleeper sleeper) {
        this.environment = environment;
        this.terminal = terminal;
        this.clock = clock;
        this.sleeper = sleeper;
    }

    public Terminal getTerminal() {
        return terminal;
    }

    public Clock getClock() {
        return clock;
    }

    public Sleeper getSleeper() {
        return sleeper;
    }

    public boolean isJsonOutput() {
        return jsonOutput;
    }

    public AdminApiClient createAdminClient() {
        URI serviceUrl = resolveServiceUrl();
        String operatorKey = environment.getOrDefault("KITH_OPERATOR_KEY", "").strip();
        return new AdminApiClient(
                serviceUrl,
                operatorKey.isEmpty()
                        ? SigV4Authenticator.createFromAwsSettings(serviceUrl)
                        : RequestAuthenticator.createWithOperatorKey(operatorKey),
                sleeper);
    }

    /** Prints {@code line} unless {@code --json} is set. */
    public void printTextResult(String line) {
        if (!jsonOutput) {
            terminal.printOutput(line);
        }
    }

    /** Prints {@code value} as JSON if {@code --json} is set. */
    public void printJsonResult(Object value) {
        if (jsonOutput) {
            try (Writer output = terminal.openOutputLine()) {
                Json.MAPPER.writeValue(output, value);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private URI resolveServiceUrl() {
        String configuredUrl = Objects.requireNonNullElse(url, environment.getOrDefault("KITH_URL", ""));
        String normalizedUrl =
                configuredUrl.isBlank() ? DEFAULT_URL : configuredUrl.strip().replaceFirst("/+$", "");
        var invalidUrlException = CommandException.createInputError(
                "'" + normalizedUrl + "' is not a valid service URL; expected a URL such as " + DEFAULT_URL);
        try {
            var serviceUrl = new URI(normalizedUrl);
            if (!normalizedUrl.matches("https?://[^?#]+")
                    || serviceUrl.getHost() == null
                    || serviceUrl.getPort() > 65_535) {
                throw invalidUrlException;
            }
            return serviceUrl;
        } catch (URISyntaxException _) {
            throw invalidUrlException;
        }
    }
}
