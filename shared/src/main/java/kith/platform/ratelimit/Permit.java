package kith.platform.ratelimit;

/** One acquired permit. A limit on failures acquires it before the attempt, so that concurrent attempts are counted. */
@FunctionalInterface
public interface Permit {
    /** Decrements the counter, if it is reachable. */
    void releasePermit();
}
