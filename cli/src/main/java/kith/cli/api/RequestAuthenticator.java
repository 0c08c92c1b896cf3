package kith.cli.api;

import java.net.URI;
import java.util.Map;
import kith.cli.terminal.CommandException;

/** Builds the headers that authenticate a request as an operator. */
@FunctionalInterface
public interface RequestAuthenticator {
    Map<String, String> buildHeaders(String method, URI uri, String body);

    static RequestAuthenticator createWithOperatorKey(String operatorKey) {
        // HttpClient also rejects such a value, but includes the key in its error message.
        if (!operatorKey.matches("\\p{Print}+")) {
            throw CommandException.createInputError(
                    "KITH_OPERATOR_KEY contains characters that are invalid in an HTTP header");
        }
        return (_, _, _) -> Map.of("X-Operator-Key", operatorKey);
    }
}
