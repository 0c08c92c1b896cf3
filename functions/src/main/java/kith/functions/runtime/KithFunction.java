package kith.functions.runtime;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import kith.config.Application;
import kith.config.HttpClientPools;
import kith.config.SharedClients;
import kith.platform.crypto.Digests;
import kith.platform.dynamodb.DynamoDbStore;
import kith.platform.dynamodb.Expression;
import kith.platform.dynamodb.Key;
import kith.platform.dynamodb.Table;
import kith.platform.dynamodb.TransactionWrite;
import kith.platform.id.UserId;
import org.crac.Core;
import org.crac.Resource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Base class of all handlers: JSON input and output, and the SnapStart checkpoint and restore hooks. */
public abstract class KithFunction implements RequestStreamHandler, Resource {

    private static final int PRIMING_ITERATIONS = 5;

    private static final Logger LOGGER = LoggerFactory.getLogger(KithFunction.class);

    private final Application application;

    // The CRaC context references its resources weakly; the runtime keeps the handler reachable. Hooks run only after
    // construction.
    @SuppressWarnings("this-escape")
    protected KithFunction(Application application) {
        this.application = application;
        Core.getGlobalContext().register(this);
    }

    protected abstract void handleEvent(byte[] event, OutputStream output) throws IOException;

    /** Loads classes and warms up code before the snapshot, on an application whose writes are discarded. */
    protected abstract void primeHandler(Application primingApplication) throws IOException;

    /** Returns {@code false} for a function outside the VPC. */
    protected boolean usesRedis() {
        return true;
    }

    @Override
    public final void handleRequest(InputStream input, OutputStream output, @Nullable Context context)
            throws IOException {
        handleEvent(input.readAllBytes(), output);
    }

    @Override
    public final void beforeCheckpoint(org.crac.@Nullable Context<? extends Resource> context) {
        SharedClients clients = application.getSharedClients();
        // Priming has connections of its own and closes them, so that restored instances never share one.
        var redisExecutor = new ReadOnlyRedisExecutor(clients.redisExecutor().getConnector());
        try (var httpClientPools = new HttpClientPools(ReadOnlyHttpClient::new)) {
            var _ = usesRedis() && redisExecutor.tryOpenConnection();
            runPrimingIterations(new Application(
                    application.getSettings(),
                    new SharedClients(
                            redisExecutor,
                            httpClientPools,
                            clients.credentialsProvider(),
                            clients.interceptors(),
                            clients.embeddedIndex(),
                            clients.clock())));
        } finally {
            redisExecutor.closeConnection();
        }
    }

    private void runPrimingIterations(Application primingApplication) {
        DynamoDbStore store = primingApplication.getPlatform().store();
        try {
            for (int i = 0; i < PRIMING_ITERATIONS; i++) {
                Key placeholderKey = Table.USERS.buildKey(UserId.PLACEHOLDER_ID);
                store.putItem(Table.USERS, placeholderKey.toItem());
                store.writeTransaction(
                        TransactionWrite.createPut(Table.USERS, placeholderKey.toItem())
                                .requireItemAbsent(),
                        TransactionWrite.createUpdate(placeholderKey, Expression.of("ADD #revision ?", 1)),
                        TransactionWrite.createDelete(placeholderKey),
                        TransactionWrite.createConditionCheck(placeholderKey).requireItemPresent());
                var _ = store.scanTable(Table.USERS, null, 1);
                var _ = Digests.computeSha256Hex("priming");
                primeHandler(primingApplication);
            }
            LOGGER.atInfo().addKeyValue("iterations", PRIMING_ITERATIONS).log("primed");
        } catch (IOException | RuntimeException e) {
            // An unavailable store must not fail the deployment. The first requests are slower instead.
            LOGGER.warn("priming failed", e);
        }
    }

    @Override
    public final void afterRestore(org.crac.@Nullable Context<? extends Resource> context) {
        // If the connection fails, the first request retries it.
        var _ = usesRedis() && application.getPlatform().redisExecutor().tryOpenConnection();
    }
}
