package kith.importexport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kith.platform.json.Json;
import kith.support.ApiTestClient;
import kith.support.TestResponse;
import kith.support.TestStack;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Any text or JSON that a request accepts is returned unchanged by reads and search, before and after export and import.
 * Pass -Droundtrip.seed=N and -Droundtrip.users=N for other inputs.
 */
class RoundTripPropertyTest {
    private static final long SEED = Long.getLong("roundtrip.seed", 1);
    private static final int USER_COUNT = Integer.getInteger("roundtrip.users", 24);

    private final InputGenerator generator = new InputGenerator(SEED);

    /** Expected field values by the path that returns them. */
    private final Map<String, ObjectNode> expectedByPath = new LinkedHashMap<>();

    private final Map<String, ObjectNode> expectedPostsByKeyword = new LinkedHashMap<>();

    @Test
    void acceptedInputSurvivesSearchAuditExportAndImport() throws IOException {
        try (var source = new TestStack(Map.of());
                var target = new TestStack(Map.of())) {
            ApiTestClient reader = source.createUser();
            for (int index = 0; index < USER_COUNT; index++) {
                ApiTestClient user = createUser(source, index);
                writeProfile(user);
                writePost(user, "keyword" + (char) ('a' + index % 26) + "x".repeat(index / 26));
                writeOrder(user, reader);
            }
            assertThat(expectedPostsByKeyword).hasSizeGreaterThan(USER_COUNT / 2);
            assertThat(expectedByPath.keySet())
                    .filteredOn(path -> path.startsWith("/v1/orders/"))
                    .hasSizeGreaterThan(USER_COUNT / 2);
            assertStoredData(source, reader.id());

            String exportDirectory =
                    TestStack.createTempDirectory().resolve("export").toString();
            source.runCli(0, "export", exportDirectory);
            target.runCli(0, "import", "all", exportDirectory);
            assertStoredData(target, reader.id());
            for (String dataset : List.of("users", "posts", "orders")) {
                assertThat(listExportedRows(target, dataset))
                        .as("%s, seed %d", dataset, SEED)
                        .containsExactlyInAnyOrderElementsOf(listExportedRows(source, dataset));
            }
        }
    }

    private ApiTestClient createUser(TestStack stack, int index) {
        ObjectNode body = Json.createObject()
                .put("externalId", generator.generateLine(40) + "#" + index + generator.generateLine(10));
        Optional<JsonNode> account = sendIfValid(stack.operatorClient, "POST", "/v1/admin/users", body);
        return account.isPresent()
                ? stack.createSession(account.get().path("id").asString())
                : stack.createUser();
    }

    /** Sends one field per request, so that a rejected value does not exclude the others. */
    private void writeProfile(ApiTestClient user) {
        ObjectNode fields = Json.createObject()
                .put("nickname", generator.generateLine(64))
                .put("gender", generator.generateLine(32))
                .put("bio", generator.generateText(1000))
                .put("avatarUrl", "https://example.com/" + generator.generateLine(20));
        fields.set("publicAttributes", generator.generateObject(3, false));
        ObjectNode expected = Json.createObject();
        fields.forEachEntry((name, value) -> sendIfValid(
                        user, "PATCH", "/v1/me", Json.createObject().set(name, value))
                .ifPresent(_ -> expected.set(name, value)));
        // Normalization may change a username, so the response defines the expected value.
        sendIfValid(user, "PATCH", "/v1/me", Json.createObject().put("username", generator.generateUsername()))
                .ifPresent(account -> expected.set("username", account.get("username")));
        assertThat(expected.has("gender") && expected.has("bio")).isTrue();
        expectedByPath.put("/v1/admin/users/" + user.id(), expected);
    }

    private void writePost(ApiTestClient user, String keyword) {
        ObjectNode body = Json.createObject()
                .put("title", generator.generateLine(200))
                .put("content", generator.generateText(4900) + " " + keyword + " " + generator.generateText(4900));
        sendIfValid(user, "POST", "/v1/posts", body).ifPresent(post -> {
            expectedByPath.put("/v1/posts/" + post.path("id").asString(), body);
            expectedPostsByKeyword.put(keyword, body);
        });
    }

    private void writeOrder(ApiTestClient buyer, ApiTestClient seller) {
        ObjectNode body = Json.createObject()
                .put("sellerId", seller.id())
                .put("amount", 1)
                .put("currency", "CNY");
        body.set("detail", generator.generateValue(3, true));
        sendIfValid(buyer, "POST", "/v1/orders", body).ifPresent(order -> {
            String path = "/v1/orders/" + order.path("id").asString();
            expectedByPath.put(path, body);
        });
    }

    /** Returns empty if the API rejects {@code body} as invalid. Any other failure fails the test. */
    private static Optional<JsonNode> sendIfValid(ApiTestClient client, String method, String path, JsonNode body) {
        TestResponse response = client.sendRequest(method, path, body.toString());
        assertThat(response.getStatus())
                .as(
                        "seed %d: %s returned %s",
                        SEED, body, response.httpResponse().body())
                .isIn(200, 201, 400, 409, 422);
        return response.getStatus() < 300 ? Optional.of(response.parseJson()) : Optional.empty();
    }

    private void assertStoredData(TestStack stack, String readerId) {
        assertThat(stack.runAudit(false)).isEmpty();
        ApiTestClient reader = stack.createSession(readerId);
        expectedByPath.forEach((path, expected) -> assertFields(
                (path.startsWith("/v1/admin/") ? stack.operatorClient : reader)
                        .sendGet(path)
                        .assertStatus(200)
                        .parseJson(),
                expected));
        expectedPostsByKeyword.forEach((keyword, expected) -> {
            assertThat(searchPosts(reader, keyword)).singleElement().satisfies(post -> assertFields(post, expected));
            // Every term of a title is a term of its post.
            String query = keyword + " " + expected.path("title").asString();
            if (query.codePointCount(0, query.length()) <= 200) {
                assertThat(searchPosts(reader, query))
                        .as("seed %d: %s", SEED, Json.toJsonString(query))
                        .hasSize(1);
            }
        });
    }

    private static List<JsonNode> searchPosts(ApiTestClient reader, String query) {
        return reader.listAllPages("/v1/posts?q=" + URLEncoder.encode(query, UTF_8));
    }

    /** Compares serialized values, because node equality ignores key order and trailing zeros. */
    private static void assertFields(JsonNode actual, ObjectNode expected) {
        expected.forEachEntry((name, value) -> assertThat(actual.path(name).toString())
                .as("%s, seed %d", name, SEED)
                .isEqualTo(value.toString()));
    }

    private static List<String> listExportedRows(TestStack stack, String dataset) {
        return stack.operatorClient.listAllPages("/v1/admin/exports/" + dataset).stream()
                .map(JsonNode::toString)
                .toList();
    }
}
