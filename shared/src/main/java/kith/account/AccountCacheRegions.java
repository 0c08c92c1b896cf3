package kith.account;

import java.time.Duration;
import kith.platform.cache.CacheRegion;

/** The cache regions of accounts. */
public final class AccountCacheRegions {

    /** The refresh interval is much shorter than the TTL, so a rarely read profile is still a cache hit. */
    public static final CacheRegion PROFILE = new CacheRegion("card", Duration.ofHours(1), Duration.ofMinutes(10));

    public static final CacheRegion USERNAME = new CacheRegion("username", Duration.ofHours(1), Duration.ofHours(1));
    public static final CacheRegion EMAIL = new CacheRegion("email", Duration.ofHours(1), Duration.ofHours(1));
    public static final CacheRegion PHONE = new CacheRegion("phone", Duration.ofHours(1), Duration.ofHours(1));
    public static final CacheRegion SESSIONS =
            new CacheRegion("sessions", Duration.ofMinutes(1), Duration.ofMinutes(1));

    private AccountCacheRegions() {}
}
