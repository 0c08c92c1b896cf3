package kith.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import kith.support.AbstractIntegrationTest;
import kith.support.TestStack;
import org.junit.jupiter.api.Test;

/** Handlers block, so they must run on virtual threads and never on the event loop thread. */
class GatewayThreadsTest extends AbstractIntegrationTest {
    @Test
    void readRunsOnVirtualThread() {
        ann.sendGet("/v1/me").assertStatus(200);
        kith.redis.deleteAllKeys();
        assertThat(recordStoreCallThreads(
                        "GetUserFunction", () -> ann.sendGet("/v1/me").assertStatus(200)))
                .isNotEmpty()
                .allMatch(Thread::isVirtual);
    }

    @Test
    void loginAndCacheRefreshRunOnVirtualThreads() {
        kith.waitUntilStreamsDrained();
        ann.sendGet("/v1/me").assertStatus(200);
        anonymousClient.sendLogin(bob.username(), TestStack.PASSWORD).assertStatus(201);
        assertThat(recordStoreCallThreads("(Login|GetUser)Function", () -> {
                    anonymousClient
                            .sendLogin(bob.username(), TestStack.PASSWORD)
                            .assertStatus(201);
                    kith.clockOffset = Duration.ofSeconds(55);
                    ann.sendGet("/v1/me").assertStatus(200);
                    kith.waitForCacheRefreshes();
                }))
                .isNotEmpty()
                .allMatch(Thread::isVirtual);
    }

    private List<Thread> recordStoreCallThreads(String functionNamePattern, Runnable action) {
        List<Thread> threads = new CopyOnWriteArrayList<>();
        kith.storeSpy.requestHook = (functionName, request) -> {
            if (functionName.matches(functionNamePattern)) {
                threads.add(Thread.currentThread());
            }
            return request;
        };
        action.run();
        return threads;
    }
}
