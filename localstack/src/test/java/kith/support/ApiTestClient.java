package kith.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kith.platform.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * Calls the API as one user. A {@code bodyTemplate} is JSON with single quotes, used as the format string for the
 * {@code arguments} that follow it.
 */
public record ApiTestClient(String baseUrl, Map<String, String> headers, String id, String username) {
    private static final HttpClient HTTP_CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public ApiTestClient(String baseUrl) {
        this(baseUrl, Map.of(), "", "");
    }

    public ApiTestClient withHeader(String headerName, String value) {
        return new ApiTestClient(
                baseUrl,
                ImmutableMap.<String, String>builder()
                        .putAll(headers)
                        .put(headerName, value)
                        .buildKeepingLast(),
                id,
                username);
    }

    public String getToken() {
        return headers.get("Authorization").substring("Bearer ".length());
    }

    public ApiTestClient withBaseUrl(String newBaseUrl) {
        return new ApiTestClient(newBaseUrl, headers, id, username);
    }

    /** Returns a client that authenticates with the session token in {@code loginResponse}. */
    public ApiTestClient withSessionFrom(TestResponse loginResponse) {
        JsonNode user = loginResponse.assertStatus(201).parseJson().path("user");
        return new ApiTestClient(
                baseUrl,
                Map.of("Authorization", "Bearer " + loginResponse.getTextField("token")),
                user.path("id").asString(),
                user.path("username").asString());
    }

    public TestResponse sendLogin(String login, String password) {
        return sendPost("/v1/sessions", "{'login':'%s','password':'%s'}", login, password);
    }

    public TestResponse sendGet(String path) {
        return sendRequest("GET", path, "");
    }

    public TestResponse sendPut(String path) {
        return sendRequest("PUT", path, "");
    }

    public TestResponse sendDelete(String path) {
        return sendRequest("DELETE", path, "");
    }

    public TestResponse sendPost(String path, String bodyTemplate, Object... arguments) {
        return sendJson("POST", path, bodyTemplate, arguments);
    }

    public TestResponse sendPatch(String path, String bodyTemplate, Object... arguments) {
        return sendJson("PATCH", path, bodyTemplate, arguments);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    public TestResponse sendJson(String method, String path, String bodyTemplate, Object... arguments) {
        return sendRequest(method, path, bodyTemplate.replace('\'', '"').formatted(arguments));
    }

    public TestResponse sendRequest(String method, String path, String body) {
        var request = HttpRequest.newBuilder(URI.create(baseUrl + path))
                .timeout(Duration.ofSeconds(90))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        headers.forEach(request::setHeader);
        try {
            return new TestResponse(HTTP_CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Follows the cursors of the list at {@code path} and returns the items of all pages. */
    public List<JsonNode> listAllPages(String path) {
        List<JsonNode> items = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = sendGet(
                            path + (cursor.isEmpty() ? "" : (path.contains("?") ? "&" : "?") + "cursor=" + cursor))
                    .assertStatus(200)
                    .parseJson();
            page.path("items").forEach(items::add);
            cursor = page.path("next").stringValue(null);
        }
        return items;
    }

    /** Imports {@code rows} into {@code dataset} and asserts that no row is rejected. */
    public void importRows(String dataset, Stream<Map<String, ?>> rows) {
        for (var batch : Lists.partition(rows.toList(), 1000)) {
            assertThat(sendRequest(
                                    "POST",
                                    "/v1/admin/imports/" + dataset,
                                    Json.toJsonString(Map.of("rows", batch, "createUsers", true)))
                            .assertStatus(200)
                            .parseJson()
                            .path("refused"))
                    .isEmpty();
        }
    }

    /** Runs a full audit and returns each discrepancy as its {@code copy} and {@code fault}, separated by a space. */
    public List<String> runAudit(boolean repair) {
        List<String> discrepancies = new ArrayList<>();
        JsonNode cursor = NullNode.instance;
        do {
            JsonNode auditPage = sendPost("/v1/admin/audit", "{'repair':%s,'cursor':%s}", repair, cursor)
                    .assertStatus(200)
                    .parseJson();
            auditPage
                    .path("findings")
                    .forEach(discrepancy ->
                            discrepancies.add(discrepancy.path("copy").asString() + " "
                                    + discrepancy.path("fault").asString()));
            cursor = auditPage.path("next");
        } while (!cursor.isNull());
        return discrepancies;
    }

    /** Returns the ids in the list of profiles, posts, orders or edges at {@code path}. */
    public List<String> listIds(String path) {
        return listAllPages(path).stream()
                .map(item ->
                        (item.has("user") ? item.get("user") : item).path("id").asString())
                .toList();
    }

    public String buildUserPath(String suffix) {
        return "/v1/users/" + id + suffix;
    }

    public void createFriendship(ApiTestClient otherUser) {
        sendPut("/v1/me/friends/" + otherUser.id).assertStatus(200);
        assertThat(otherUser.sendPut("/v1/me/friends/" + id).assertStatus(200).getTextField("state"))
                .isEqualTo("friends");
    }

    public String createPost(String content) {
        return sendRequest("POST", "/v1/posts", Json.toJsonString(Map.of("content", content)))
                .assertStatus(201)
                .getTextField("id");
    }

    public TestResponse createOrder(ApiTestClient seller) {
        return sendPost("/v1/orders", "{'sellerId':'%s','amount':1250,'currency':'CNY','detail':{'sku':7}}", seller.id);
    }
}
