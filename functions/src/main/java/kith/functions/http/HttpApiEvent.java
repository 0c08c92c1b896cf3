package kith.functions.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kith.api.http.HttpRequest;
import kith.platform.error.ErrorCode;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;

/** Converts an HTTP API event (payload format 2.0) to an {@link HttpRequest}. Fields that Kith does not use are skipped. */
public final class HttpApiEvent {
    private String routeKey = "";
    private String rawQueryString = "";
    private String body = "";
    private boolean isBase64Encoded;
    private String requestId = "";
    private String domainName = "";
    private String sourceIp = "";
    private @Nullable String operatorArn;
    private final Map<String, String> headers = new HashMap<>();
    private final Map<String, String> pathParameters = new HashMap<>();
    private final List<String> cookies = new ArrayList<>();

    private HttpApiEvent() {}

    public static HttpRequest parseRequest(byte[] json) throws IOException {
        HttpApiEvent event = new HttpApiEvent();
        try (JsonParser parser = JsonStreaming.JSON_FACTORY.createParser(ObjectReadContext.empty(), json)) {
            parser.nextToken();
            event.readTopLevelFields(parser);
        }
        return new HttpRequest(
                event.routeKey,
                event.pathParameters,
                event.rawQueryString,
                event.headers,
                event.cookies,
                event.decodeBody(),
                event.domainName,
                event.sourceIp,
                event.requestId,
                event.operatorArn);
    }

    private byte[] decodeBody() {
        try {
            return isBase64Encoded ? Base64.getDecoder().decode(body) : body.getBytes(UTF_8);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.MALFORMED_JSON.createException(
                    "The request body is marked as base64, but is not valid base64.");
        }
    }

    private void readTopLevelFields(JsonParser parser) throws IOException {
        for (String name; (name = JsonStreaming.readNextFieldName(parser)) != null; ) {
            switch (name) {
                case "routeKey" -> routeKey = parser.getString();
                case "rawQueryString" -> rawQueryString = parser.getString();
                case "body" -> body = parser.getString();
                case "isBase64Encoded" -> isBase64Encoded = parser.getBooleanValue();
                case "headers" -> readStringFields(parser, headers);
                case "pathParameters" -> readStringFields(parser, pathParameters);
                case "requestContext" -> readRequestContext(parser);
                case "cookies" -> {
                    for (String cookie; (cookie = parser.nextStringValue()) != null; ) {
                        cookies.add(cookie);
                    }
                }
                default -> parser.skipChildren();
            }
        }
    }

    /**
     * Reads {@code requestContext} and its relevant nested objects. One method suffices because the field names read
     * are unique.
     */
    private void readRequestContext(JsonParser parser) throws IOException {
        for (String name; (name = JsonStreaming.readNextFieldName(parser)) != null; ) {
            switch (name) {
                case "http", "authorizer", "iam" -> readRequestContext(parser);
                case "requestId" -> requestId = parser.getString();
                case "domainName" -> domainName = parser.getString();
                case "sourceIp" -> sourceIp = parser.getString();
                case "userArn" -> operatorArn = Strings.emptyToNull(parser.getString());
                default -> parser.skipChildren();
            }
        }
    }

    private static void readStringFields(JsonParser parser, Map<String, String> destination) throws IOException {
        for (String name; (name = JsonStreaming.readNextFieldName(parser)) != null; ) {
            destination.put(name, parser.getString());
        }
    }
}
