package kith.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import kith.platform.json.Json;
import kith.support.AbstractIntegrationTest;
import kith.support.ApiTestClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InvalidInputTest extends AbstractIntegrationTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "[]",
                "null",
                "\"text\"",
                "{} {}",
                "{\"bio\":\"a\",\"bio\":\"b\"}",
                "{bio:1}",
                "{\"bio\":1e99999999999}"
            })
    void malformedBodyReturns400(String body) {
        ann.sendRequest("PATCH", "/v1/me", body).assertStatus(400, "malformed_json");
    }

    @Test
    void parserRejectsJsonDeeperThan16Levels() {
        ann.sendPatch("/v1/me", "{'publicAttributes':" + "{'a':".repeat(15) + "1" + "}".repeat(16))
                .assertStatus(200);
        ann.sendPatch("/v1/me", "{'publicAttributes':" + "{'a':".repeat(16) + "1" + "}".repeat(17))
                .assertStatus(400, "malformed_json");
        ann.sendRequest("PATCH", "/v1/me", "[".repeat(60_000)).assertStatus(400, "malformed_json");
    }

    @Test
    void bodyOver64KibOrBatchOver1MibReturns413() {
        ann.sendRequest("PATCH", "/v1/me", "{}" + " ".repeat(65_534)).assertStatus(200);
        ann.sendRequest("PATCH", "/v1/me", "{}" + " ".repeat(65_535)).assertStatus(413, "too_large");
        ann.sendPatch("/v1/me", "{'bio':'%s'}", "猫".repeat(22_000)).assertStatus(413, "too_large");
        kith.operatorClient
                .sendPost("/v1/admin/imports/users", "{'rows':[]}" + " ".repeat(500_000))
                .assertStatus(200);
        kith.operatorClient
                .sendPost("/v1/admin/imports/users", "{'rows':[]}" + " ".repeat(1_100_000))
                .assertStatus(413, "too_large");
    }

    @Test
    void handlerDecodesBase64Body() throws IOException {
        assertThat(ann.withHeader("Content-Type", "application/x-www-form-urlencoded")
                        .sendPatch("/v1/me", "{'bio':'猫'}")
                        .assertStatus(200)
                        .getTextField("bio"))
                .isEqualTo("猫");
        for (String body : List.of(
                "not base64!",
                Base64.getEncoder().encodeToString(new byte[] {'{', '"', (byte) 0xff, '"', ':', '1', '}'}))) {
            byte[] event = Json.toBytes(Map.of("routeKey", "POST /v1/users", "isBase64Encoded", true, "body", body));
            assertThat(Json.readTree(kith.localStack
                                    .getFunctionInvoker("RegisterFunction")
                                    .invokeFunction(event))
                            .path("statusCode")
                            .asInt())
                    .isEqualTo(400);
        }
    }

    @Test
    void validationReportsEveryInvalidField() {
        anonymousClient
                .sendPost("/v1/users", "{'username':7,'password':['x'],'nickname':{},'email':true,'role':'admin'}")
                .assertInvalidFields("username", "password", "nickname", "email", "role");
        anonymousClient.sendPost("/v1/sessions", "{}").assertInvalidFields("login", "password");
        ann.sendPatch("/v1/me", "{'bio':'\\ud800','nickname':'a\\nb','privateConnections':'true'}")
                .assertInvalidFields("bio", "nickname", "privateConnections");
        ann.sendPost("/v1/orders", "{'sellerId':'x','amount':1.5,'currency':'yen'}")
                .assertInvalidFields("sellerId", "amount", "currency");
        ann.sendGet(ann.buildUserPath("/friends?limit=0&colour=red")).assertInvalidFields("limit", "colour");
        ann.sendGet(ann.buildUserPath("/degree?max=7")).assertInvalidFields("max");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1",
                "0000000000000001",
                "ffffffffffffffff",
                "%00",
                "..%2F..",
                "%E7%8C%AB",
                "0000000000000001000000000000000000000001"
            })
    void unknownIdReturns404(String id) {
        for (String path : List.of(
                "/v1/users/%s",
                "/v1/users/%s/friends", "/v1/users/%s/degree", "/v1/users/%s/stats", "/v1/posts/%s", "/v1/orders/%s")) {
            ann.sendGet(path.formatted(id)).assertStatus(404, "not_found");
        }
        ann.sendPut("/v1/me/friends/" + id).assertStatus(404, "not_found");
        ann.sendPut("/v1/me/blocks/" + id).assertStatus(404, "not_found");
    }

    @Test
    void invalidTokenReturns401BeforeValidation() {
        String validHeader = ann.headers().get("Authorization");
        for (String header : List.of(
                "Bearer",
                "Bearer x",
                "Basic YTpi",
                validHeader + "x",
                validHeader.replace(ann.id(), bob.id()),
                "Bearer " + ann.id() + "." + "A".repeat(43))) {
            ApiTestClient invalidTokenClient = anonymousClient.withHeader("Authorization", header);
            invalidTokenClient.sendGet("/v1/users/nonsense").assertStatus(401, "unauthenticated");
            invalidTokenClient.sendGet(bob.buildUserPath("/friends?limit=0")).assertStatus(401, "unauthenticated");
            invalidTokenClient.sendRequest("PATCH", "/v1/me", "{").assertStatus(401, "unauthenticated");
        }
        anonymousClient
                .withHeader("X-Operator-Key", "guess")
                .sendPost("/v1/admin/users", "{}")
                .assertStatus(403, "forbidden");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "", "99.", "%27%20OR%201", "fffffffffffffffffffffffffffffffffff"})
    void invalidCursorReturns400(String cursor) {
        for (String listPath : List.of(
                ann.buildUserPath("/friends"),
                ann.buildUserPath("/followers"),
                ann.buildUserPath("/posts"),
                bob.buildUserPath("/mutual-friends"),
                "/v1/sessions",
                "/v1/posts",
                "/v1/me/orders",
                "/v1/me/export")) {
            ann.sendGet(listPath + "?cursor=" + cursor).assertStatus(400, "invalid_cursor");
        }
    }

    @Test
    void valuesExpandedByNormalizationCauseNoServerError() {
        ann.sendPatch("/v1/me", "{'publicAttributes':{'n':%se5}}", "9".repeat(999))
                .assertInvalidFields("publicAttributes");
        ann.sendPatch("/v1/me", "{'publicAttributes':{'n':%se5}}", "9".repeat(990))
                .assertStatus(200);
        bob.sendGet(ann.buildUserPath("")).assertStatus(200);
        ann.sendPatch("/v1/me", "{'publicAttributes':{'n':null}}").assertStatus(200);
        ann.sendPost("/v1/users/lookup", "{'email':'a@%s.com'}", "㌖".repeat(200))
                .assertInvalidFields("email");
    }

    @Test
    void textValidationRejectsControlCharactersExceptTabsAndLineBreaks() {
        ann.sendPost("/v1/posts", "{'content':'a\\u0001'}").assertInvalidFields("content");
        ann.sendPatch("/v1/me", "{'bio':'a\\u0000'}").assertInvalidFields("bio");
        assertThat(ann.sendPost("/v1/posts", "{'content':'a\\tb\\r\\nc'}")
                        .assertStatus(201)
                        .getTextField("content"))
                .isEqualTo("a\tb\r\nc");
    }
}
