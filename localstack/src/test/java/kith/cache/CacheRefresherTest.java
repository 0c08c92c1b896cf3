package kith.cache;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import kith.account.AccountCacheRegions;
import kith.auth.session.SessionToken;
import kith.platform.cache.CacheEntryCodec;
import kith.platform.cache.RedisCommandFactory;
import kith.platform.cache.RedisExecutor;
import kith.platform.dynamodb.Table;
import kith.platform.dynamodb.TransactionWrite;
import kith.platform.id.UserId;
import kith.support.AbstractIntegrationTest;
import kith.support.ApiTestClient;
import kith.support.IamActionRecorder;
import kith.support.TestStack;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughputExceededException;

/**
 * The clock offset applies only to the functions, so Redis still contains an entry that they consider close to expiry.
 */
class CacheRefresherTest extends AbstractIntegrationTest {
    private static final Duration NEAR_EXPIRY_AGE = Duration.ofSeconds(55);

    private final RedisExecutor redis =
            kith.localStack.getApplication().getPlatform().redisExecutor();
    private final String sessionsKey = AccountCacheRegions.SESSIONS.buildKey(ann.id());
    private final CountDownLatch loadCompleted = new CountDownLatch(1);
    private final CountDownLatch resumeRefresh = new CountDownLatch(1);
    private byte[] initialEntry;

    @BeforeEach
    void cacheSession() {
        kith.waitUntilStreamsDrained();
        ann.sendGet("/v1/me").assertStatus(200);
        initialEntry = getRawEntry(sessionsKey);
    }

    @AfterEach
    void releasePausedRefresh() {
        resumeRefresh.countDown();
    }

    @Test
    void readNearExpiryRefreshesEntryAsynchronously() {
        List<SdkRequest> storeRequests = kith.storeSpy.recordCalls(() -> {
            startPausedRefresh();
            for (int readIndex = 0; readIndex < 5; readIndex++) {
                assertThat(kith.countRedisRoundTrips(() -> ann.sendGet("/v1/me").assertStatus(200)))
                        .isEqualTo(1);
            }
        });
        assertThat(storeRequests)
                .flatMap(IamActionRecorder::getRequiredActions)
                .containsExactly("dynamodb:BatchGetItem Sessions");
        completeRefresh();
        assertThat(CacheEntryCodec.getLoadTimeMillis(getRawEntry(sessionsKey)))
                .isGreaterThan(CacheEntryCodec.getLoadTimeMillis(initialEntry));
        assertThat(getRemainingTtlMillis()).isBetween(50_000L, 60_000L);
    }

    @Test
    void delayedRefreshDoesNotRestoreRevokedSession() {
        ApiTestClient otherSession = kith.createSession(ann.id());
        cacheSession();
        kith.runWithStreamPaused(() -> {
            startPausedRefresh();
            kith.clockOffset = Duration.ZERO;
            ann.sendDelete("/v1/sessions/current").assertStatus(204);
            otherSession.sendGet("/v1/me").assertStatus(200);
            completeRefresh();
            ann.sendGet("/v1/me").assertStatus(401);
        });
    }

    @Test
    void delayedRefreshDoesNotExtendMaxStaleness() {
        startPausedRefresh();
        long remainingTtlMillis = 2000;
        redis.executePipeline(List.of(RedisCommandFactory.buildEvalCommand(
                "return redis.call('PEXPIRE', KEYS[1], ARGV[1])",
                sessionsKey,
                RedisCommandFactory.encodeNumber(remainingTtlMillis))));
        completeRefresh();
        long loadTimeDeltaMillis = CacheEntryCodec.getLoadTimeMillis(getRawEntry(sessionsKey))
                - CacheEntryCodec.getLoadTimeMillis(initialEntry);
        assertThat(getRemainingTtlMillis())
                .isBetween(loadTimeDeltaMillis / 2, loadTimeDeltaMillis + remainingTtlMillis);
    }

    @Test
    void refreshDetectsRevocationAfterLostInvalidation() {
        kith.runWithStreamPaused(() -> {
            kith.getStore().writeTransaction(TransactionWrite.createDelete(Table.SESSIONS.buildKey(ann.id())));
            startPausedRefresh();
            completeRefresh();
            ann.sendGet("/v1/me").assertStatus(401);
            assertThat(getRemainingTtlMillis())
                    .as("the TTL of a negative entry")
                    .isBetween(1L, 10_000L);
        });
    }

    @Test
    void batchReadRefreshesAllDueProfilesInOneCall() {
        List<ApiTestClient> users = kith.createUsers(30);
        kith.waitUntilStreamsDrained();
        String batchPath = users.stream().map(ApiTestClient::id).collect(joining(",", "/v1/users?ids=", ""));
        ann.sendGet(batchPath).assertStatus(200);
        kith.clockOffset = Duration.ofMinutes(9);
        assertThat(kith.storeSpy.recordCalls(() -> {
                    ann.sendGet(batchPath).assertStatus(200);
                    kith.waitForCacheRefreshes();
                }))
                .filteredOn(call -> IamActionRecorder.getRequiredActions(call).contains("dynamodb:BatchGetItem Users"))
                .hasSize(1);
        users.forEach(user -> waitUntilRefreshed(AccountCacheRegions.PROFILE.buildKey(user.id())));
    }

    @Test
    void readAfterTenMinutesRefreshesProfileWithLostInvalidation() {
        String profileKey = AccountCacheRegions.PROFILE.buildKey(ann.id());
        byte[] staleEntry = getRawEntry(profileKey);
        ann.sendPatch("/v1/me", "{'bio':'moved house'}").assertStatus(200);
        kith.waitUntilStreamsDrained();
        redis.executePipeline(
                List.of(RedisCommandFactory.buildSetIfAbsentCommand(profileKey, staleEntry, Duration.ofHours(1))));
        kith.clockOffset = Duration.ofMinutes(10);
        assertThat(bob.sendGet(ann.buildUserPath("")).getTextField("bio")).isNotEqualTo("moved house");
        waitUntilRefreshed(profileKey);
        assertThat(bob.sendGet(ann.buildUserPath("")).getTextField("bio")).isEqualTo("moved house");
    }

    @Test
    void lookupNearExpiryRefreshesEntry() {
        bob.sendPost("/v1/users/lookup", "{'username':'%s'}", ann.username()).assertStatus(200);
        kith.clockOffset = Duration.ofMinutes(55);
        bob.sendPost("/v1/users/lookup", "{'username':'%s'}", ann.username()).assertStatus(200);
        waitUntilRefreshed(AccountCacheRegions.USERNAME.buildKey(ann.username()));
    }

    @Test
    void recentEntryAndInvalidTokenTriggerNoRefresh() {
        ApiTestClient invalidTokenClient = anonymousClient.withHeader(
                "Authorization",
                "Bearer " + SessionToken.generateToken(UserId.of(ann.id())).text());
        assertThat(kith.storeSpy.recordCalls(() -> {
                    for (int readIndex = 0; readIndex < 50; readIndex++) {
                        kith.clockOffset = Duration.ofSeconds(25);
                        ann.sendGet("/v1/me").assertStatus(200);
                        kith.clockOffset = NEAR_EXPIRY_AGE;
                        invalidTokenClient.sendGet("/v1/me").assertStatus(401);
                    }
                    kith.waitForCacheRefreshes();
                }))
                .isEmpty();
    }

    @Test
    void failedRefreshTriggersBackoff() throws IOException {
        try (var dedicatedStack = new TestStack(Map.of())) {
            ApiTestClient user = dedicatedStack.createUser();
            dedicatedStack.waitUntilStreamsDrained();
            user.sendGet("/v1/me").assertStatus(200);
            var attemptCount = new AtomicInteger();
            dedicatedStack.storeSpy.requestHook = (_, _) -> {
                attemptCount.incrementAndGet();
                throw ProvisionedThroughputExceededException.builder()
                        .statusCode(400)
                        .build();
            };
            dedicatedStack.clockOffset = NEAR_EXPIRY_AGE;
            for (int readIndex = 0; readIndex < 50; readIndex++) {
                user.sendGet("/v1/me").assertStatus(200);
            }
            await().until(() -> attemptCount.get() > 0);
            assertThat(attemptCount).hasValue(1);
            dedicatedStack.clockOffset = NEAR_EXPIRY_AGE.plusSeconds(11);
            await().until(() -> user.sendGet("/v1/me").getStatus() == 200 && attemptCount.get() == 2);
        }
    }

    /**
     * Starts a refresh and blocks it after its DynamoDB read. On return, the request that triggered the refresh has
     * completed.
     */
    private void startPausedRefresh() {
        runAfterStoreCall("GetUserFunction", "BatchGetItem Sessions", () -> {
            loadCompleted.countDown();
            Uninterruptibles.awaitUninterruptibly(resumeRefresh);
        });
        kith.clockOffset = NEAR_EXPIRY_AGE;
        ann.sendGet("/v1/me").assertStatus(200);
        await().until(() -> loadCompleted.getCount() == 0);
    }

    private void completeRefresh() {
        long initialScriptCount = countScriptExecutions();
        resumeRefresh.countDown();
        await().until(() -> countScriptExecutions() > initialScriptCount);
    }

    private long countScriptExecutions() {
        var executionCount = new LongAdder();
        kith.redis.runOnPrimaries(node -> Pattern.compile("cmdstat_eval:calls=(\\d+)")
                .matcher(node.info("commandstats"))
                .results()
                .forEach(match -> executionCount.add(Long.parseLong(match.group(1)))));
        return executionCount.sum();
    }

    private long getRemainingTtlMillis() {
        return redis.executePipeline(List.of(
                        RedisCommandFactory.buildEvalCommand("return redis.call('PTTL', KEYS[1])", sessionsKey)))
                .getFirst();
    }

    /**
     * Waits until the entry at {@code cacheKey} has a future load time, which only a load under the clock offset can
     * produce.
     */
    private void waitUntilRefreshed(String cacheKey) {
        await().pollDelay(Duration.ZERO)
                .until(() -> CacheEntryCodec.getLoadTimeMillis(getRawEntry(cacheKey)) > System.currentTimeMillis());
    }

    private byte[] getRawEntry(String cacheKey) {
        return redis.executePipeline(List.of(RedisCommandFactory.buildGetCommand(cacheKey)))
                .getFirst();
    }
}
