package kith.platform.request;

import kith.platform.cache.CacheReadBatch;
import kith.platform.id.UserId;

/**
 * The state of one request. The router creates it only after it has verified the session, so a service that receives
 * one needs no check of its own.
 */
public record RequestContext(Principal principal, CacheReadBatch cacheReadBatch) {
    public UserId getUserId() {
        return principal.userId();
    }
}
