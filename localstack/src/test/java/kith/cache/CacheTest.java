package kith.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import kith.graph.GraphCacheRegions;
import kith.platform.cache.RedisCommandFactory;
import kith.platform.cache.RedisExecutor;
import kith.platform.dynamodb.Table;
import kith.platform.dynamodb.TransactionWrite;
import kith.support.AbstractIntegrationTest;
import kith.support.IamActionRecorder;
import kith.support.TestResponse;
import kith.support.TestStack;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;

class CacheTest extends AbstractIntegrationTest {
    @Test
    void cachedReadUsesOneRoundTripAndNoStoreCall() {
        String postId = bob.createPost("hello");
        kith.waitUntilStreamsDrained();
        for (String path : List.of(
                bob.buildUserPath(""), "/v1/me", "/v1/users?ids=" + ann.id() + "," + bob.id(), "/v1/posts/" + postId)) {
            ann.sendGet(path).assertStatus(200);
            assertThat(kith.storeSpy.recordCalls(() -> assertThat(kith.countRedisRoundTrips(
                                    () -> ann.sendGet(path).assertStatus(200)))
                            .as(path)
                            .isEqualTo(1)))
                    .isEmpty();
        }
    }

    @Test
    void getProfileDoesNotCacheValueLoadedBeforeUpdate() {
        kith.runWithStreamPaused(() -> {
            runAfterStoreCall(
                    "GetUserFunction",
                    "BatchGetItem Users",
                    () -> ann.sendPatch("/v1/me", "{'bio':'new'}").assertStatus(200));
            assertThat(bob.sendGet(ann.buildUserPath("")).getTextField("bio")).isEqualTo("null");
            assertThat(bob.sendGet(ann.buildUserPath("")).getTextField("bio")).isEqualTo("new");
        });
    }

    @Test
    void authenticationDoesNotCacheSessionLoadedBeforeRevocation() {
        kith.runWithStreamPaused(() -> {
            runAfterStoreCall(
                    "GetUserFunction",
                    "BatchGetItem Sessions",
                    () -> ann.sendDelete("/v1/sessions/current").assertStatus(204));
            ann.sendGet("/v1/me").assertStatus(200);
            ann.sendGet("/v1/me").assertStatus(401);
        });
    }

    @Test
    void failedInvalidationReturns503AndIsRepairedByStream() {
        kith.runWithStreamPaused(() -> {
            bob.sendGet(ann.buildUserPath("")).assertStatus(200);
            kith.redis.runOnPrimaries(
                    redis -> redis.aclSetuser("default", AclSetuserArgs.Builder.removeCommand(CommandType.DEL)));
            try {
                assertThat(ann.sendPatch("/v1/me", "{'bio':'new'}")
                                .assertStatus(503, "unavailable")
                                .getHeader("retry-after"))
                        .isEqualTo("1");
            } finally {
                kith.redis.runOnPrimaries(redis -> redis.aclSetuser("default", AclSetuserArgs.Builder.allCommands()));
            }
            await().until(() -> anonymousClient.sendGet("/health").getStatus() == 200);
            assertThat(bob.sendGet(ann.buildUserPath("")).getTextField("bio"))
                    .as("the stale value")
                    .isEqualTo("null");
        });
        kith.waitUntilStreamsDrained();
        assertThat(bob.sendGet(ann.buildUserPath("")).getTextField("bio")).isEqualTo("new");
    }

    @Test
    void writeAuthenticatesAgainstDatabase() {
        kith.runWithStreamPaused(() -> {
            ann.sendGet("/v1/me").assertStatus(200);
            kith.getStore().writeTransaction(TransactionWrite.createDelete(Table.SESSIONS.buildKey(ann.id())));
            ann.sendGet("/v1/me").assertStatus(200);
            ann.sendPatch("/v1/me", "{}").assertStatus(401);
            ann.sendGet("/v1/me").assertStatus(401);
        });
    }

    @Test
    void flushingRedisLosesNoData() {
        ann.createFriendship(bob);
        kith.redis.deleteAllKeys();
        assertThat(ann.listIds(ann.buildUserPath("/friends"))).containsExactly(bob.id());
    }

    @Test
    void concurrentReadWaitsForLeaseHolderInsteadOfLoading() {
        kith.waitUntilStreamsDrained();
        var concurrentRead = new AtomicReference<CompletableFuture<TestResponse>>();
        RedisExecutor redis = kith.localStack.getApplication().getPlatform().redisExecutor();
        runAfterStoreCall("GetUserFunction", "BatchGetItem Sessions", () -> {
            long initialRoundTrips = redis.getRoundTripCount();
            concurrentRead.set(CompletableFuture.supplyAsync(() -> ann.sendGet("/v1/me")));
            await().pollInterval(Duration.ofMillis(1)).until(() -> redis.getRoundTripCount() >= initialRoundTrips + 3);
        });
        List<SdkRequest> storeRequests = kith.storeSpy.recordCalls(() -> {
            ann.sendGet("/v1/me").assertStatus(200);
            concurrentRead.get().join().assertStatus(200);
        });
        assertThat(storeRequests)
                .flatMap(IamActionRecorder::getRequiredActions)
                .containsOnlyOnce("dynamodb:BatchGetItem Sessions");
    }

    @Test
    void unchangedPrivacySettingSkipsPerFriendInvalidation() {
        kith.importRows(
                "friendships",
                IntStream.range(0, 40).mapToObj(i -> Map.of("fromId", ann.id(), "to", TestStack.generateUsername())));
        ann.sendPatch("/v1/me", "{'privateConnections':true}").assertStatus(200);
        kith.waitUntilStreamsDrained();
        List<SdkRequest> storeRequests = kith.storeSpy.recordCalls(
                () -> ann.sendPatch("/v1/me", "{'privateConnections':true}").assertStatus(200));
        assertThat(storeRequests)
                .flatMap(IamActionRecorder::getRequiredActions)
                .containsOnly("dynamodb:GetItem Sessions", "dynamodb:GetItem Users");
    }

    @Test
    void retryOfFailedPrivacyChangeCompletesInvalidation() {
        ann.createFriendship(bob);
        kith.runWithStreamPaused(() -> {
            bob.sendGet("/v1/me/suggestions").assertStatus(200);
            runAfterStoreCall("AccountFunction", "Query Friendships", () -> {
                throw ApiCallTimeoutException.create(1500);
            });
            ann.sendPatch("/v1/me", "{'privateConnections':true}").assertStatus(503);
            RedisExecutor redis = kith.localStack.getApplication().getPlatform().redisExecutor();
            var getDependentValue =
                    List.of(RedisCommandFactory.buildGetCommand(GraphCacheRegions.PRIVATE_FRIENDS.buildKey(bob.id())));
            assertThat(redis.executePipeline(getDependentValue)).doesNotContainNull();
            ann.sendPatch("/v1/me", "{'privateConnections':true}").assertStatus(200);
            assertThat(redis.executePipeline(getDependentValue)).containsOnlyNulls();
        });
    }
}
