package kith.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import kith.platform.dynamodb.Table;
import kith.support.AbstractIntegrationTest;
import kith.support.ApiTestClient;
import kith.support.StoreSpy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;

/** Injects DynamoDB behavior that the emulator does not reproduce. */
class DynamoDbFaultTest extends AbstractIntegrationTest {
    @ParameterizedTest
    @ValueSource(strings = {"TransactionConflict", "ThrottlingError"})
    void cancelledTransactionsAreRetried(String reasonCode) {
        var remainingFailures = new AtomicInteger(3);
        kith.storeSpy.requestHook = (functionName, request) -> {
            if (functionName.equals("FriendshipFunction")
                    && request instanceof TransactWriteItemsRequest
                    && remainingFailures.getAndDecrement() > 0) {
                throw StoreSpy.createCancellationException(reasonCode);
            }
            return request;
        };
        ann.sendPut("/v1/me/friends/" + bob.id()).assertStatus(200);
        assertThat(remainingFailures).hasValue(-1);
        remainingFailures.set(Integer.MAX_VALUE);
        bob.sendPut("/v1/me/friends/" + ann.id()).assertStatus(503, "unavailable");
        assertThat(bob.listIds("/v1/me/friend-requests")).containsExactly(ann.id());
    }

    @Test
    void batchGetRetriesUnprocessedKeys() {
        List<String> userIds = Lists.transform(kith.createUsers(4), ApiTestClient::id);
        kith.storeSpy.responseHook = (call, response) -> {
            if (!(call.request() instanceof BatchGetItemRequest batchRequest)
                    || !call.functionName().equals("GetUserFunction")) {
                return response;
            }
            String tableName = kith.getStore().getTableName(Table.USERS);
            var items = ((BatchGetItemResponse) response).responses().getOrDefault(tableName, List.of());
            return items.size() < 2
                    ? response
                    : BatchGetItemResponse.builder()
                            .responses(Map.of(tableName, items.subList(0, 1)))
                            .unprocessedKeys(Map.of(
                                    tableName,
                                    batchRequest
                                            .requestItems()
                                            .get(tableName)
                                            .copy(keysBuilder -> keysBuilder.keys(items.stream()
                                                    .skip(1)
                                                    .map(item -> Map.of("id", item.get("id")))
                                                    .toList()))))
                            .build();
        };
        assertThat(kith.storeSpy.recordCalls(() -> assertThat(ann.listIds("/v1/users?ids=" + String.join(",", userIds)))
                        .isEqualTo(userIds)))
                .hasSize(6);
    }

    @Test
    void retryAfterLostResponseDoesNotDuplicateWrite() {
        var responseDropped = new AtomicBoolean();
        kith.storeSpy.dropsResponse = call -> call.functionName().equals("PostFunction")
                && call.request() instanceof TransactWriteItemsRequest
                && !responseDropped.getAndSet(true);
        ann.createPost("once");
        assertThat(responseDropped).isTrue();
        assertThat(ann.sendGet(ann.buildUserPath("/stats")).getTextField("posts"))
                .isEqualTo("1");
    }

    @Test
    void queryContinuesAfterPartialPage() {
        List<ApiTestClient> friends = kith.createUsers(5);
        friends.forEach(friend -> {
            ann.createFriendship(friend);
            ann.createPost("hello");
        });
        kith.storeSpy.requestHook = (_, request) ->
                request instanceof QueryRequest query ? query.copy(queryBuilder -> queryBuilder.limit(2)) : request;
        assertThat(ann.listIds(ann.buildUserPath("/friends"))).hasSize(5);
        assertThat(ann.listIds(ann.buildUserPath("/posts"))).hasSize(5).doesNotHaveDuplicates();
    }

    @Test
    void streamProcessesWriteThatTimedOutAfterCommit() {
        kith.waitUntilStreamsDrained();
        kith.storeSpy.responseHook = (call, response) -> {
            if (call.functionName().equals("FriendshipFunction")
                    && call.request() instanceof TransactWriteItemsRequest) {
                throw ApiCallTimeoutException.create(1500);
            }
            return response;
        };
        ann.sendPut("/v1/me/following/" + bob.id()).assertStatus(503);
        await().until(() -> bob.listIds(bob.buildUserPath("/followers")).equals(List.of(ann.id())));
    }
}
