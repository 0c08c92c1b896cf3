package kith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsersCommandTest extends CliTestHarness {
    private static final String ACCOUNT_JSON = "{'id':'aa','username':'ada','bio':'\\u001b[2J\\u009b\\u202e'}";

    @ParameterizedTest
    @CsvSource({"a@example.com, email", "测试12345, username", "+86 138-0013-8000, phone"})
    void findInfersIdentifierTypeFromArgument(String identifier, String expectedField) {
        enqueueResponse(200, ACCOUNT_JSON);
        runCli("users", "find", identifier);
        assertThat(recordedRequests.getFirst().body())
                .isEqualTo(parseJson("{'" + expectedField + "':'" + identifier + "'}"));
    }

    @ParameterizedTest
    @CsvSource({
        "disable, PUT /v1/admin/users/aa/disabled",
        "enable, DELETE /v1/admin/users/aa/disabled",
        "sign-out, DELETE /v1/admin/users/aa/sessions"
    })
    void subcommandCallsExpectedRoute(String command, String expectedRoute) {
        enqueueResponse(200, ACCOUNT_JSON);
        enqueueResponse(204, "");
        assertThat(runCli("users", command, "--id", "aa").exitCode()).isZero();
        assertThat(recordedRequests)
                .extracting(RecordedRequest::route)
                .containsExactly("GET /v1/admin/users/aa", expectedRoute);
    }

    @Test
    void deleteRequiresConfirmation() {
        assertThat(runCli("users", "delete", "ada").exitCode()).isEqualTo(2);
        lineReader = () -> "";
        enqueueResponse(200, ACCOUNT_JSON);
        assertThat(runCli("users", "delete", "ada").exitCode()).isEqualTo(1);
        assertThat(recordedRequests).noneMatch(request -> request.route().startsWith("DELETE"));

        lineReader = () -> "y";
        enqueueResponse(200, ACCOUNT_JSON);
        assertThat(runCli("users", "delete", "ada").stdout()).isEqualTo("ada (aa) is deleted\n");
        assertThat(recordedRequests.getLast().route()).isEqualTo("DELETE /v1/admin/users/aa");
    }

    @Test
    void findEscapesControlCharacters() {
        enqueueResponse(200, ACCOUNT_JSON);
        enqueueResponse(200, ACCOUNT_JSON);
        String textOutput = runCli("users", "find", "ada").stdout();
        String jsonOutput = runCli("users", "find", "ada", "--json").stdout();
        assertThat(textOutput + jsonOutput).matches("[\\p{Print}\n]+");
        assertThat(parseJson(jsonOutput)).isEqualTo(parseJson(ACCOUNT_JSON));
    }

    @Test
    void disableExitsWithOneForUnknownUser() {
        enqueueResponse(404, "{'code':'not_found'}");
        assertThat(runCli("users", "disable", "--external-id", "107"))
                .isEqualTo(new CommandResult(1, "", "kith: no user has the externalId '107'\n"));
    }

    @Test
    void findRequiresExactlyOneIdentifier() {
        assertThat(runCli("users", "find").exitCode()).isEqualTo(2);
        assertThat(runCli("users", "find", "ada", "--id", "aa").exitCode()).isEqualTo(2);
    }
}
