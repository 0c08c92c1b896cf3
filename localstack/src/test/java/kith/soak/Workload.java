package kith.soak;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import kith.platform.crypto.SecureRandoms;
import kith.support.ApiTestClient;
import kith.support.TestResponse;
import kith.support.TestStack;

/**
 * Concurrent clients that record acknowledged writes and check later responses against them. Each actor is the only
 * writer of its data, so a read must reflect the writes that were acknowledged before it began.
 */
final class Workload {
    private static final int ACTOR_COUNT = 8;

    /** An expected boolean state. {@code value} is null while a write is in flight or after a write has failed. */
    private record ExpectedState(Boolean value, long stepNumber) {}

    private final class Actor {
        final ApiTestClient client = kith.createUser();

        /** Only this actor creates edges to this user. */
        final ApiTestClient blockTarget = kith.createUser();

        final ApiTestClient seller = kith.createUser();
        final AtomicLong acknowledgedBioVersion = new AtomicLong();
        final AtomicReference<ExpectedState> blockState = new AtomicReference<>(new ExpectedState(false, 0));
        final List<ApiTestClient> revokedSessions = new CopyOnWriteArrayList<>();
        long stepNumber;
        int orderCount;
        String password = TestStack.PASSWORD;
    }

    final Queue<String> violations = new ConcurrentLinkedQueue<>();
    final Multiset<Integer> statusCounts = ConcurrentHashMultiset.create();
    /** While true, actors start no new step. */
    volatile boolean isPaused;

    private final AtomicInteger activeStepCount = new AtomicInteger();
    private final TestStack kith;
    private final List<String> baseUrls;
    private final List<Actor> actors;

    Workload(TestStack kith, List<String> baseUrls) {
        this.kith = kith;
        this.baseUrls = baseUrls;
        actors = Stream.generate(Actor::new).limit(ACTOR_COUNT).toList();
    }

    void runActors(long seed, BooleanSupplier shouldContinue) {
        TestStack.runInParallel(ACTOR_COUNT, actorIndex -> {
            var random = new Random(seed * ACTOR_COUNT + actorIndex);
            while (shouldContinue.getAsBoolean()) {
                activeStepCount.incrementAndGet();
                boolean skipsStep = isPaused;
                try {
                    if (!skipsStep) {
                        runStep(actors.get(actorIndex), actors.get(random.nextInt(ACTOR_COUNT)), random);
                    }
                } finally {
                    activeStepCount.decrementAndGet();
                }
                if (skipsStep) {
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
                }
            }
            return actorIndex;
        });
    }

    private void runStep(Actor actor, Actor otherActor, Random random) {
        int operationSelector = random.nextInt(100);
        actor.stepNumber++;
        if (operationSelector < 30) {
            long minBioVersion = otherActor.acknowledgedBioVersion.get();
            trySendRequest(actor.client, client -> client.sendGet(otherActor.client.buildUserPath("")))
                    .ifPresent(readResponse -> {
                        checkGuarantee(
                                readResponse.getStatus() == 200,
                                "P5: a valid session received status " + readResponse.getStatus());
                        checkGuarantee(
                                readResponse.parseJson().path("bio").asLong() >= minBioVersion,
                                "P2: a profile read missed an acknowledged write");
                    });
        } else if (operationSelector < 42) {
            trySendRequest(actor.client, client -> client.sendPatch("/v1/me", "{'bio':'%d'}", actor.stepNumber))
                    .filter(response -> response.getStatus() == 200)
                    .ifPresent(_ -> actor.acknowledgedBioVersion.set(actor.stepNumber));
        } else if (operationSelector < 57) {
            ExpectedState expectedBlockState = otherActor.blockState.get();
            trySendRequest(otherActor.blockTarget, client -> client.sendGet(otherActor.client.buildUserPath("")))
                    .filter(_ -> expectedBlockState.value() != null
                            && expectedBlockState.equals(otherActor.blockState.get()))
                    .ifPresent(readResponse -> checkGuarantee(
                            readResponse.getStatus() == (expectedBlockState.value() ? 404 : 200),
                            "P2: a block check missed an acknowledged write"));
        } else if (operationSelector < 63) {
            boolean shouldBlock = random.nextBoolean();
            actor.blockState.set(new ExpectedState(null, actor.stepNumber));
            trySendRequest(
                            actor.client,
                            client -> client.sendRequest(
                                    shouldBlock ? "PUT" : "DELETE", "/v1/me/blocks/" + actor.blockTarget.id(), ""))
                    .filter(response -> response.getStatus() == 204)
                    .ifPresent(_ -> actor.blockState.set(new ExpectedState(shouldBlock, actor.stepNumber)));
        } else if (operationSelector < 71) {
            boolean shouldFollow = random.nextBoolean();
            trySendRequest(
                            actor.client,
                            client -> client.sendRequest(
                                    shouldFollow ? "PUT" : "DELETE", "/v1/me/following/" + otherActor.seller.id(), ""))
                    .filter(response -> response.getStatus() == 204)
                    .flatMap(_ -> trySendRequest(
                            actor.client, client -> client.sendGet(otherActor.seller.buildUserPath("/relationship"))))
                    .ifPresent(readResponse -> checkGuarantee(
                            readResponse.parseJson().path("following").asBoolean() == shouldFollow,
                            "P2: a relationship read missed an acknowledged write"));
        } else if (operationSelector < 77) {
            trySendRequest(
                    actor.client,
                    client -> client.sendRequest(
                            random.nextInt(3) == 0 ? "DELETE" : "PUT", "/v1/me/friends/" + otherActor.client.id(), ""));
        } else if (operationSelector < 82) {
            trySendRequest(
                    actor.client,
                    client -> client.sendPatch(
                            "/v1/me", "{'username':'shared%d'}", actor.stepNumber / 50 * 4 + random.nextInt(4)));
        } else if (operationSelector < 87) {
            retryUntilAvailable(
                    actor.client.withHeader("Idempotency-Key", "order " + ++actor.orderCount),
                    client -> client.createOrder(actor.seller));
        } else if (operationSelector < 91) {
            trySendRequest(
                            kith.operatorClient,
                            client -> client.sendPost(
                                    "/v1/admin/users/" + actor.client.id() + "/sessions", "{'device':'spare'}"))
                    .map(kith.anonymousClient::withSessionFrom)
                    .ifPresent(extraSession -> {
                        trySendRequest(extraSession, client -> client.sendGet("/v1/me"))
                                .ifPresent(readResponse -> checkGuarantee(
                                        readResponse.getStatus() == 200, "P2: a new session was rejected"));
                        trySendRequest(extraSession, client -> client.sendDelete("/v1/sessions/current"))
                                .filter(response -> response.getStatus() == 204)
                                .ifPresent(_ -> actor.revokedSessions.add(extraSession));
                    });
        } else if (operationSelector < 99) {
            otherActor.revokedSessions.reversed().stream().findFirst().ifPresent(this::checkSessionRevoked);
        } else {
            raceLoginWithPasswordChange(actor);
        }
    }

    private void raceLoginWithPasswordChange(Actor actor) {
        String oldPassword = actor.password;
        actor.password = "lantern-" + actor.stepNumber + "-tram";
        var passwordChange = CompletableFuture.supplyAsync(
                () -> retryUntilAvailable(
                        actor.client,
                        client -> client.sendJson(
                                "PUT",
                                "/v1/me/password",
                                "{'currentPassword':'%s','newPassword':'%s'}",
                                oldPassword,
                                actor.password)),
                Thread::startVirtualThread);
        List<ApiTestClient> concurrentSessions = new ArrayList<>();
        while (!passwordChange.isDone()) {
            trySendRequest(
                            kith.anonymousClient,
                            client -> client.sendPost(
                                    "/v1/sessions",
                                    "{'login':'%s@example.com','password':'%s','device':'racer'}",
                                    actor.client.username(),
                                    oldPassword))
                    .filter(response -> response.getStatus() == 201)
                    .map(kith.anonymousClient::withSessionFrom)
                    .ifPresent(concurrentSessions::add);
        }
        // Status 403 means that an earlier attempt committed without being acknowledged.
        if (passwordChange.join().getStatus() == 204) {
            concurrentSessions.forEach(this::checkSessionRevoked);
        }
    }

    private void checkSessionRevoked(ApiTestClient session) {
        trySendRequest(session, client -> client.sendGet("/v1/me"))
                .ifPresent(readResponse ->
                        checkGuarantee(readResponse.getStatus() == 401, "P2: a revoked token was accepted"));
    }

    boolean isIdle() {
        return activeStepCount.get() == 0;
    }

    /** Caches every actor's profile, so that the replica contains entries whose invalidations a failover can lose. */
    void warmProfileCache() {
        actors.forEach(actor -> actor.seller.sendGet(actor.client.buildUserPath("")));
    }

    /**
     * Promotes the replica that stopped replicating at {@code snapshotTime}, and checks the cached profiles 60 seconds
     * after the earliest lost write. No step may be running.
     */
    void promoteReplicaAndCheckProfiles(Instant snapshotTime) throws IOException {
        kith.waitUntilStreamsDrained();
        kith.redis.promoteReplica();
        kith.drainInvalidationsAt(snapshotTime.plusSeconds(60));
        for (Actor actor : actors) {
            checkGuarantee(
                    actor.seller
                                    .sendGet(actor.client.buildUserPath(""))
                                    .assertStatus(200)
                                    .parseJson()
                                    .path("bio")
                                    .asLong()
                            >= actor.acknowledgedBioVersion.get(),
                    "P2: a profile is stale 60 seconds after a failover");
        }
        kith.frozenTime = null;
    }

    /** Checks guarantees P1, P3 and P4. Call it after fault injection has stopped. */
    void checkFinalState() {
        kith.runAudit(false)
                .forEach(discrepancy ->
                        violations.add((discrepancy.startsWith("lookup") ? "P1: " : "P3: ") + discrepancy));
        Set<String> usernames = new HashSet<>();
        for (Actor actor : actors) {
            checkGuarantee(
                    usernames.add(
                            actor.client.sendGet("/v1/me").assertStatus(200).getTextField("username")),
                    "P1: a username has two owners");
            List<String> orderIds = actor.client.listIds("/v1/me/orders?limit=100");
            checkGuarantee(
                    orderIds.size() == actor.orderCount
                            && orderIds.equals(actor.seller.listIds("/v1/me/orders?role=seller&limit=100")),
                    "P4: an order was lost or duplicated");
        }
    }

    /**
     * Sends {@code request} as {@code caller} to a random node. Returns empty if the outcome is unknown: a 5xx status
     * or a connection failure.
     */
    @CanIgnoreReturnValue
    private Optional<TestResponse> trySendRequest(ApiTestClient caller, Function<ApiTestClient, TestResponse> request) {
        try {
            TestResponse response =
                    request.apply(caller.withBaseUrl(baseUrls.get((int) SecureRandoms.generateLong(baseUrls.size()))));
            statusCounts.add(response.getStatus());
            checkGuarantee(
                    response.getStatus() < 500 || response.getStatus() == 503,
                    "an injected fault caused status " + response.getStatus());
            if (response.getStatus() < 500) {
                return Optional.of(response);
            }
        } catch (UncheckedIOException connectionFailure) {
            statusCounts.add(0);
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
        return Optional.empty();
    }

    @CanIgnoreReturnValue
    private TestResponse retryUntilAvailable(ApiTestClient caller, Function<ApiTestClient, TestResponse> request) {
        return Stream.generate(() -> trySendRequest(caller, request))
                .limit(2000)
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow();
    }

    private void checkGuarantee(boolean condition, String violationMessage) {
        if (!condition) {
            violations.add(violationMessage);
        }
    }
}
