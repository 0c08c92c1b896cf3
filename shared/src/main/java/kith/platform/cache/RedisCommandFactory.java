package kith.platform.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ByteArrayOutput;
import io.lettuce.core.output.IntegerOutput;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;

/** Builds Redis commands. Each accesses one key, and therefore one cluster slot. */
public final class RedisCommandFactory {
    private static final ByteArrayCodec CODEC = ByteArrayCodec.INSTANCE;

    private RedisCommandFactory() {}

    /** Creates a new command on each call, so that a pipeline can be retried on a new connection. */
    @FunctionalInterface
    public interface Request<T> {
        Command<byte[], byte[], T> buildCommand();
    }

    public static Request<byte[]> buildGetCommand(String key) {
        return () -> new Command<>(CommandType.GET, new ByteArrayOutput<>(CODEC), buildKeyArguments(key));
    }

    /** The command returns null if {@code key} exists. */
    public static Request<String> buildSetIfAbsentCommand(String key, byte[] value, Duration ttl) {
        return () -> new Command<>(
                CommandType.SET,
                new StatusOutput<>(CODEC),
                buildKeyArguments(key).add(value).add("NX").add("PX").add(ttl.toMillis()));
    }

    public static Request<Long> buildDeleteCommand(String key) {
        return () -> new Command<>(CommandType.DEL, new IntegerOutput<>(CODEC), buildKeyArguments(key));
    }

    /** Uses EVAL instead of EVALSHA: the scripts are short, and EVAL does not depend on a node's script cache. */
    public static Request<Long> buildEvalCommand(String luaScript, String key, byte[]... arguments) {
        return () -> new Command<>(
                CommandType.EVAL,
                new IntegerOutput<>(CODEC),
                new CommandArgs<>(CODEC)
                        .add(luaScript)
                        .add(1)
                        .addKey(key.getBytes(UTF_8))
                        .addValues(arguments));
    }

    public static byte[] encodeNumber(long value) {
        return Long.toString(value).getBytes(UTF_8);
    }

    private static CommandArgs<byte[], byte[]> buildKeyArguments(String key) {
        return new CommandArgs<>(CODEC).addKey(key.getBytes(UTF_8));
    }
}
