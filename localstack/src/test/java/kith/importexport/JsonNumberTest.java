package kith.importexport;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kith.account.AccountItemMapper;
import kith.platform.dynamodb.Item;
import kith.platform.dynamodb.Key;
import kith.platform.dynamodb.Table;
import kith.platform.id.OwnerScopedId;
import kith.platform.id.UserId;
import kith.platform.json.Json;
import kith.support.AbstractIntegrationTest;
import kith.support.TestStack;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Numbers in free-form JSON whose serialized form exceeds the limits of a JSON parser. */
class JsonNumberTest extends AbstractIntegrationTest {
    static Stream<String> listOversizedNumbers() {
        return Stream.of(
                "9".repeat(998) + "e5",
                "9".repeat(995) + "e-1000",
                "-" + "9".repeat(997) + "e999",
                "10e2147483647",
                "9".repeat(600) + "e2147483647");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("listOversizedNumbers")
    void requestRejectsOversizedNumber(String number) {
        String json = "{\"a\":[{\"n\":" + number + "}]}";
        ann.sendPatch("/v1/me", "{'publicAttributes':%s}", json).assertInvalidFields("publicAttributes");
        ann.sendPost("/v1/orders", "{'sellerId':'%s','amount':1,'currency':'CNY','detail':%s}", bob.id(), number)
                .assertInvalidFields("detail");
        kith.operatorClient
                .sendPost(
                        "/v1/admin/users",
                        "{'username':'%s','publicAttributes':%s}",
                        TestStack.generateUsername(),
                        json)
                .assertInvalidFields("publicAttributes");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("listOversizedNumbers")
    void storedOversizedNumberIsReadExportedAndImported(String number) {
        String storedJson = "{\"n\":" + new BigDecimal(number) + "}";
        OwnerScopedId orderId = OwnerScopedId.parse(
                        ann.createOrder(bob).assertStatus(201).getTextField("id"))
                .orElseThrow();
        setAttribute(AccountItemMapper.buildKey(UserId.of(ann.id())), "publicAttributes", storedJson);
        setAttribute(Table.ORDERS.buildKey(ann.id(), orderId.serial()), "detail", storedJson);
        setAttribute(Table.SALES.buildKey(bob.id(), orderId.serial()), "detail", storedJson);

        assertThat(ann.sendPatch("/v1/me", "{'publicAttributes':{'other':null}}")
                        .assertStatus(200)
                        .httpResponse()
                        .body())
                .contains(storedJson);
        assertThat(bob.sendGet("/v1/orders/" + orderId)
                        .assertStatus(200)
                        .httpResponse()
                        .body())
                .contains(storedJson);

        UserId copyId = UserId.generateId(kith.getClock().instant());
        OwnerScopedId orderCopyId = new OwnerScopedId(copyId, orderId.serial());
        ObjectNode user = findExportedRow("users", ann.id()).put("id", copyId.toString());
        user.remove(List.of("username", "email", "externalId"));
        importRow("users", user);
        importRow(
                "orders",
                findExportedRow("orders", orderId.toString())
                        .put("id", orderCopyId.toString())
                        .put("buyerId", copyId.toString())
                        .put("sellerId", ann.id()));
        assertThat(bob.sendGet("/v1/users/" + copyId)
                        .assertStatus(200)
                        .httpResponse()
                        .body())
                .contains(storedJson);
        assertThat(ann.sendGet("/v1/orders/" + orderCopyId)
                        .assertStatus(200)
                        .httpResponse()
                        .body())
                .contains(storedJson);
    }

    private void setAttribute(Key key, String name, String value) {
        Item item = kith.getStore().getItem(key).orElseThrow();
        kith.getStore().putItem(key.table(), item.withAttribute(name, value));
    }

    private ObjectNode findExportedRow(String kind, String id) {
        return (ObjectNode) kith.operatorClient.listAllPages("/v1/admin/exports/" + kind).stream()
                .filter(row -> row.path("id").asString().equals(id))
                .findFirst()
                .orElseThrow();
    }

    private void importRow(String kind, JsonNode row) {
        JsonNode report = kith.operatorClient
                .sendRequest("POST", "/v1/admin/imports/" + kind, Json.toJsonString(Map.of("rows", List.of(row))))
                .assertStatus(200)
                .parseJson();
        assertThat(report.path("created").asInt()).as(report.toString()).isOne();
    }
}
