package kith.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import kith.support.AbstractIntegrationTest;
import kith.support.ApiTestClient;
import kith.support.IamActionRecorder;
import kith.support.TestResponse;
import kith.support.TestStack;
import org.junit.jupiter.api.Test;

/** {@code ann} is the buyer and {@code bob} is the seller. */
class OrderTest extends AbstractIntegrationTest {
    private TestResponse setOrderStatus(ApiTestClient caller, String orderId, String status) {
        return caller.sendJson("PUT", "/v1/orders/" + orderId + "/status", "{'status':'%s'}", status);
    }

    @Test
    void statusTransitionRequiresAuthorizedRole() {
        String orderId = ann.createOrder(bob).assertStatus(201).getTextField("id");
        setOrderStatus(kith.createUser(), orderId, "cancelled").assertStatus(404, "not_found");
        setOrderStatus(ann, orderId, "paid").assertStatus(403, "forbidden");
        setOrderStatus(bob, orderId, "shipped").assertStatus(409, "wrong_status_step");
        setOrderStatus(bob, orderId, "paid").assertStatus(200);
        assertThat(setOrderStatus(bob, orderId, "paid").assertStatus(200).getTextField("version"))
                .isEqualTo("2");
        setOrderStatus(ann, orderId, "cancelled").assertStatus(409, "wrong_status_step");
        ann.sendPut("/v1/me/blocks/" + bob.id()).assertStatus(204);
        setOrderStatus(bob, orderId, "shipped").assertStatus(200);
        setOrderStatus(bob, orderId, "completed").assertStatus(403, "forbidden");
        setOrderStatus(ann, orderId, "completed").assertStatus(200);
        bob.createOrder(ann).assertStatus(404);
        ann.createOrder(ann).assertInvalidFields("sellerId");
    }

    @Test
    void concurrentRequestsWithSameIdempotencyKeyCreateOneOrder() {
        Set<String> orderIds = Set.copyOf(TestStack.runInParallel(
                20,
                _ -> ann.withHeader("Idempotency-Key", "k")
                        .createOrder(bob)
                        .assertStatus(201)
                        .getTextField("id")));
        assertThat(ann.listIds("/v1/me/orders?role=buyer"))
                .hasSize(1)
                .containsAll(orderIds)
                .isEqualTo(bob.listIds("/v1/me/orders?role=seller"));
    }

    @Test
    void concurrentCancelAndPayCommitOnlyOneTransition() {
        String orderId = ann.createOrder(bob).assertStatus(201).getTextField("id");
        runAfterStoreCall(
                "OrderFunction",
                "GetItem Orders",
                () -> setOrderStatus(ann, orderId, "cancelled").assertStatus(200));
        setOrderStatus(bob, orderId, "paid").assertStatus(409, "wrong_status_step");
        assertThat(bob.listAllPages("/v1/me/orders?role=seller"))
                .isEqualTo(ann.listAllPages("/v1/me/orders"))
                .allMatch(listedOrder -> listedOrder.path("status").asString().equals("cancelled"));
    }

    @Test
    void getOrderReadsOneKeyAndListOrdersRunsOneQuery() {
        String orderId = ann.createOrder(bob).assertStatus(201).getTextField("id");
        kith.waitUntilStreamsDrained();
        bob.sendGet("/v1/me").assertStatus(200);
        Map.of(
                        "/v1/orders/" + orderId,
                        "GetItem Orders",
                        "/v1/me/orders?role=buyer",
                        "Query Orders",
                        "/v1/me/orders?role=seller",
                        "Query Sales")
                .forEach((path, expectedAction) -> assertThat(kith.storeSpy.recordCalls(
                                () -> bob.sendGet(path).assertStatus(200)))
                        .flatMap(IamActionRecorder::getRequiredActions)
                        .containsExactly("dynamodb:" + expectedAction));
    }
}
