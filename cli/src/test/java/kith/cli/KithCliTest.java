package kith.cli;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KithCliTest extends CliTestHarness {
    @Test
    void importRetriesTransientFailuresWithBackoff() throws IOException {
        enqueueResponse(CLOSE_CONNECTION, "");
        enqueueResponse(503, "");
        enqueueResponse(429, "");
        assertThat(runImport("follows", "1 2").exitCode()).isZero();
        assertThat(recordedSleeps).containsExactly(ofMillis(250), ofMillis(500), ofMillis(3_000));
        assertThat(recordedRequests)
                .allMatch(request -> "test-key".equals(request.headers().getFirst("X-Operator-Key")));
    }

    @Test
    void importStopsAfterMaxAttempts() throws IOException {
        for (int i = 0; i < 7; i++) {
            enqueueResponse(CLOSE_CONNECTION, "");
        }
        CommandResult result = runImport("follows", "1 2");
        assertThat(result.exitCode()).isEqualTo(3);
        assertThat(result.stderr()).contains("cannot reach " + getServerUrl());
        assertThat(result.stdout()).contains("stopped early");
    }

    @Test
    void auditReportsForbiddenWithoutRetry() {
        enqueueResponse(403, "{'code':'forbidden','detail':'Operators only.'}");
        CommandResult result = runCli("audit");
        assertThat(result.exitCode()).isEqualTo(3);
        assertThat(result.stderr()).contains("403 forbidden: Operators only.", "KITH_OPERATOR_KEY");
        assertThat(recordedRequests).hasSize(1);
    }

    @Test
    void auditFailsOnNonKithResponse() {
        enqueueResponse(200, "{}");
        assertThat(runCli("audit").exitCode()).isEqualTo(3);
    }

    @Test
    void urlOptionOverridesEnvironmentInAnyPosition() {
        runCli("--url", getServerUrl() + "/one/", "users", "find", "ada");
        runCli("users", "find", "ada", "--url", getServerUrl() + "/two");
        assertThat(recordedRequests)
                .extracting(RecordedRequest::route)
                .containsExactly("POST /one/v1/admin/users/lookup", "POST /two/v1/admin/users/lookup");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"users", "search", "nonsense", "import cats x", "audit --rate 0", "audit --url 127.0.0.1:1"})
    void commandExitsWithTwoOnInvalidUsage(String command) {
        assertThat(runCli(command.split(" ")).exitCode()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "import",
                "import users",
                "export",
                "audit",
                "search",
                "search rebuild",
                "users",
                "users find",
                "users disable",
                "users enable",
                "users delete",
                "users sign-out"
            })
    void helpIncludesExampleForEveryCommand(String command) {
        CommandResult result = runCli((command + " --help").split(" "));
        assertThat(result.exitCode()).isZero();
        assertThat(result.stdout()).contains("Example", "  kith " + command, "--json");
    }
}
