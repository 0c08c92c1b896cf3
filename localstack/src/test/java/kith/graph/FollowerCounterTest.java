package kith.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import kith.platform.dynamodb.Table;
import kith.support.AbstractIntegrationTest;
import kith.support.ApiTestClient;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;

class FollowerCounterTest extends AbstractIntegrationTest {
    @Test
    void eachTransactionUpdatesOneCounterPart() {
        List<ApiTestClient> followers = kith.createUsers(12);
        String countsTable = kith.getStore().getTableName(Table.COUNTS);
        Queue<Long> counterUpdateCounts = new ConcurrentLinkedQueue<>();
        kith.storeSpy.requestHook = (function, request) -> {
            if (function.equals("ConsumerFunction") && request instanceof TransactWriteItemsRequest transaction) {
                counterUpdateCounts.add(transaction.transactItems().stream()
                        .filter(item -> item.update() != null
                                && item.update().tableName().equals(countsTable))
                        .count());
            }
            return request;
        };
        kith.runWithStreamPaused(() -> followers.forEach(follower -> {
            follower.sendPut("/v1/me/following/" + ann.id()).assertStatus(204);
            follower.sendPut("/v1/me/following/" + bob.id()).assertStatus(204);
        }));
        kith.waitUntilStreamsDrained();
        kith.runWithStreamPaused(() -> followers
                .subList(0, 5)
                .forEach(follower ->
                        follower.sendDelete("/v1/me/following/" + bob.id()).assertStatus(204)));
        kith.waitUntilStreamsDrained();

        assertThat(counterUpdateCounts).containsOnly(1L);
        assertThat(ann.sendGet(ann.buildUserPath("/stats")).getTextField("followers"))
                .isEqualTo("12");
        assertThat(bob.sendGet(bob.buildUserPath("/stats")).getTextField("followers"))
                .isEqualTo("7");
    }
}
