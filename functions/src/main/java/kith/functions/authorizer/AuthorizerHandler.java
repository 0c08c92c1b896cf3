package kith.functions.authorizer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import kith.auth.session.Authenticator;
import kith.auth.session.SessionToken;
import kith.config.Application;
import kith.functions.http.HttpApiEvent;
import kith.functions.runtime.KithFunction;
import kith.platform.cache.Cache;
import kith.platform.error.ApiException;
import kith.platform.error.ErrorCode;
import kith.platform.id.UserId;
import kith.platform.json.Json;

/**
 * Lambda authorizer that accepts Kith tokens on other API Gateway routes. It ignores the session cookie, to prevent
 * cross-site request forgery.
 */
public final class AuthorizerHandler extends KithFunction {
    private final Authenticator authenticator;
    private final Cache cache;

    public AuthorizerHandler() {
        this(Application.createFromEnvironment());
    }

    public AuthorizerHandler(Application application) {
        super(application);
        authenticator = application.createAuthFeature().createAuthenticator();
        cache = application.getPlatform().cache();
    }

    @Override
    protected void handleEvent(byte[] event, OutputStream output) throws IOException {
        output.write(Json.toBytes(HttpApiEvent.parseRequest(event)
                .findBearerToken()
                .filter(token -> isValidToken(token, authenticator, cache))
                .<Object>map(token -> Map.of("isAuthorized", true, "context", Map.of("userId", token.userId())))
                .orElse(Map.of("isAuthorized", false))));
    }

    @Override
    protected void primeHandler(Application primingApplication) throws IOException {
        var _ = isValidToken(
                SessionToken.generateToken(UserId.PLACEHOLDER_ID),
                primingApplication.createAuthFeature().createAuthenticator(),
                primingApplication.getPlatform().cache());
        handleEvent("{}".getBytes(UTF_8), OutputStream.nullOutputStream());
    }

    /**
     * Throws during an outage instead of returning {@code false}, so that clients do not treat the session as revoked.
     */
    private static boolean isValidToken(SessionToken token, Authenticator authenticator, Cache cache) {
        try {
            var _ = authenticator.authenticateFromCache(token, cache.createReadBatch());
            return true;
        } catch (ApiException exception) {
            if (exception.getErrorCode() != ErrorCode.UNAUTHENTICATED) {
                throw exception;
            }
            return false;
        }
    }
}
