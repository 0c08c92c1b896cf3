package kith.cli.api;

import kith.cli.terminal.CommandException;
import kith.cli.terminal.ExitCode;
import tools.jackson.databind.JsonNode;

/** An error response from the service. */
public final class ApiErrorException extends CommandException {
    private final int status;

    ApiErrorException(int status, JsonNode errorBody) {
        super(ExitCode.SERVICE_ERROR, formatMessage(status, errorBody));
        this.status = status;
    }

    public int getStatus() {
        return status;
    }

    private static String formatMessage(int status, JsonNode errorBody) {
        // API Gateway's own errors have a message where Kith's have a code and a detail.
        String detail =
                errorBody.path("detail").asString(errorBody.path("message").asString("no error detail"));
        var message = new StringBuilder("the service returned ")
                .append((status + " " + errorBody.path("code").asString("")).strip())
                .append(": ")
                .append(detail);
        for (JsonNode fieldError : errorBody.path("errors")) {
            message.append(" [%s: %s]"
                    .formatted(
                            fieldError.path("field").asString(""),
                            fieldError.path("message").asString("")));
        }
        if (status == 401 || status == 403) {
            message.append(" (check KITH_OPERATOR_KEY, or that your AWS identity has execute-api:Invoke)");
        }
        return message.toString();
    }
}
