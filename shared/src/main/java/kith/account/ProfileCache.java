package kith.account;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kith.account.identifier.Identifier;
import kith.account.identifier.Identifier.Kind;
import kith.platform.cache.CacheLoader;
import kith.platform.cache.CacheRegion;
import kith.platform.dynamodb.Parallel;
import kith.platform.error.ApiException;
import kith.platform.id.IdSet;
import kith.platform.id.UserId;
import kith.platform.request.RequestContext;

/** Cache loaders for each user's {@link CachedProfile} and for the owner id of each identifier. */
public final class ProfileCache {
    private static final Map<Kind, CacheRegion> REGIONS_BY_KIND = Map.of(
            Kind.USERNAME,
            AccountCacheRegions.USERNAME,
            Kind.EMAIL,
            AccountCacheRegions.EMAIL,
            Kind.PHONE,
            AccountCacheRegions.PHONE);

    private final BlockListRepository blockListRepository;
    private final AccountRepository accountRepository;
    private final CacheLoader<UserId, CachedProfile> profileLoader;
    private final Map<Kind, CacheLoader<String, UserId>> ownerIdLoaders;

    public ProfileCache(BlockListRepository blockListRepository, AccountRepository accountRepository) {
        this.blockListRepository = blockListRepository;
        this.accountRepository = accountRepository;
        profileLoader =
                new CacheLoader<>(AccountCacheRegions.PROFILE, UserId::of, this::loadProfiles, CachedProfile::new);
        ownerIdLoaders = Maps.toMap(
                REGIONS_BY_KIND.keySet(),
                kind -> new CacheLoader<>(
                        requireNonNull(REGIONS_BY_KIND.get(kind)),
                        value -> value,
                        values -> loadOwnerIds(kind, values),
                        encoded -> new UserId(encoded.getLong())));
    }

    public CacheLoader<UserId, CachedProfile> getProfileLoader() {
        return profileLoader;
    }

    /** A cached owner id is valid only if {@link CachedProfile#isDiscoverableBy} is true for that identifier. */
    public CacheLoader<String, UserId> getOwnerIdLoader(Kind kind) {
        return requireNonNull(ownerIdLoaders.get(kind));
    }

    /** Throws 401 if the caller's account has been deleted. */
    public CachedProfile getOwnProfile(RequestContext context) {
        return context.cacheReadBatch()
                .getValue(getProfileLoader(), context.getUserId())
                .orElseThrow(ApiException::createUnauthenticatedError);
    }

    public List<CacheLoader<?, ?>> listLoaders() {
        return ImmutableList.<CacheLoader<?, ?>>builder()
                .add(profileLoader)
                .addAll(ownerIdLoaders.values())
                .build();
    }

    /** Builds a synthetic profile through the same code path as a real one, for SnapStart priming. */
    public static CachedProfile createPrimingProfile() {
        Account account = Account.createPlaceholder();
        var _ = IdentifierLookupRepository.buildAcquireWrite(
                account.attributes().username().toIdentifier(), account.id(), account.id(), account.createdAt());
        return new CachedProfile(ByteBuffer.wrap(CachedProfile.encodeProfile(
                AccountItemMapper.parseItem(AccountItemMapper.buildItem(account))
                        .orElseThrow(),
                IdSet.of(Stream.of(account.id())))));
    }

    /** Returns every cache key that a write to {@code account} can invalidate. */
    public static Stream<String> getCacheKeys(Account account) {
        return Stream.concat(
                Stream.of(AccountCacheRegions.PROFILE.buildKey(account.id())),
                account.listIdentifiers().stream().flatMap(ProfileCache::getCacheKeys));
    }

    static Stream<String> getCacheKeys(Identifier identifier) {
        return Optional.ofNullable(REGIONS_BY_KIND.get(identifier.kind()))
                .map(region -> region.buildKey(identifier.value()))
                .stream();
    }

    private Map<UserId, byte[]> loadProfiles(List<UserId> ids) {
        return Parallel.mapConcurrently(
                        List.copyOf(accountRepository.findAccounts(ids).values()),
                        account ->
                                Map.entry(account.id(), CachedProfile.encodeProfile(account, loadBlockedIds(account))))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private IdSet loadBlockedIds(Account account) {
        return IdSet.of(account.hasBlocks() ? blockListRepository.queryBlockedIds(account.id()) : Stream.empty());
    }

    private Map<String, byte[]> loadOwnerIds(Kind kind, List<String> values) {
        return accountRepository.findOwnerIds(values.stream().map(kind::of).toList()).entrySet().stream()
                .collect(toMap(
                        entry -> entry.getKey().value(),
                        entry -> Longs.toByteArray(entry.getValue().value())));
    }
}
