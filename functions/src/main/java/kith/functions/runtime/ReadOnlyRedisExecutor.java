package kith.functions.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import kith.platform.cache.RedisCommandFactory.Request;
import kith.platform.cache.RedisConnector;
import kith.platform.cache.RedisExecutor;
import org.jspecify.annotations.Nullable;

/** The Redis client of priming. It sends only pipelines of GET commands, and reports success for all others. */
final class ReadOnlyRedisExecutor extends RedisExecutor {
    ReadOnlyRedisExecutor(RedisConnector connector) {
        super(connector);
    }

    @Override
    public <T> List<@Nullable T> executeBypassingBreaker(List<Request<T>> requests) {
        List<Command<byte[], byte[], T>> commands =
                requests.stream().map(Request::buildCommand).toList();
        if (commands.stream().allMatch(command -> command.getType() == CommandType.GET)) {
            return super.executeBypassingBreaker(requests);
        }
        List<@Nullable T> results = new ArrayList<>();
        for (var command : commands) {
            if (command.getType() == CommandType.SET) {
                command.getOutput().set(UTF_8.encode("OK"));
            } else {
                command.getOutput().set(0L);
            }
            results.add(command.get());
        }
        return results;
    }

    @Override
    public <T> void dispatchCommandAsync(Request<T> request, Consumer<T> onResult, Consumer<Throwable> onFailure) {
        // Every asynchronous command is a write.
    }
}
