"""Makes MiniStack's tables and unprocessed stream records survive SIGKILL.

The state is a snapshot plus a write-ahead log. Each request appends one entry before its response is sent, so a
transaction and its stream records are recovered atomically. The snapshot is MiniStack's own dynamodb.json with two more
fields, so a file that MiniStack wrote loads too.
"""

import fcntl
import json
import os
import sys
import time
from collections import OrderedDict, defaultdict
from pathlib import Path
from typing import Any

from ministack.core import persistence
from ministack.core.responses import AccountRegionScopedDict, json_response
from ministack.services import dynamodb

from write_ahead_log import CorruptStoreError, WriteAheadLog

type JsonObject = dict[str, Any]

# Kith's extension of the protocol: {StreamArn, SequenceNumber} marks that record and all earlier ones as processed.
CHECKPOINT_OPERATION = "KithCheckpointStream"

# The log describes every effect of these operations. Any other successful operation is followed by a snapshot.
LOGGED_OPERATION_PREFIXES = (
    *("Get", "BatchGet", "TransactGet", "Query", "Scan", "Describe", "List"),
    *("PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem", "TransactWriteItems"),
)

# The fields of MiniStack's snapshot other than "tables". Each is the module variable of that name with an underscore.
METADATA_FIELDS = (
    *("tags", "ttl_settings", "pitr_settings", "kinesis_destinations", "contributor_insights"),
    *("backups", "resource_policies", "exports", "imports"),
)


class DurableStore:
    def __init__(self, directory: Path) -> None:
        """Locks `directory`, restores its state into MiniStack, and logs all later changes."""
        directory.mkdir(parents=True, exist_ok=True)
        self._directory = directory
        self._snapshot_path = directory / "dynamodb.json"
        # Blocks while the emulator of a killed gateway is still writing its snapshot.
        self._lock_file = (directory / "lock").open("w")
        fcntl.flock(self._lock_file, fcntl.LOCK_EX)

        self._unlogged_changes: list[list[Any]] = []
        # By stream ARN, then by sequence number.
        self._pending_records: defaultdict[str, OrderedDict[str, JsonObject]] = defaultdict(OrderedDict)
        # A snapshot names its own log, so a crash during compaction cannot replay an entry twice.
        self._generation = self._load_snapshot()
        self._log = self._open_log()
        self._replay_log()
        self.compact_log()
        self._restore_streams()
        self._install_hooks()

    def compact_log(self) -> None:
        if not self._log.is_empty():
            self._write_snapshot()

    def _load_snapshot(self) -> int:
        """Returns the snapshot's generation. MiniStack's own loader would treat an unreadable file as an empty store."""
        if not self._snapshot_path.exists():
            return 0
        try:
            state = json.loads(self._snapshot_path.read_bytes(), object_hook=persistence._json_object_hook)["payload"]
        except (ValueError, KeyError) as error:
            raise CorruptStoreError(f"{self._snapshot_path} is corrupt: {error}") from error
        dynamodb.load_persisted_state(state)
        for record in state.get("kith_pending_records", []):
            self._add_pending_record(record)
        return int(state.get("kith_generation", 0))

    def _open_log(self) -> WriteAheadLog:
        path = self._directory / f"wal-{self._generation}.jsonl"
        for obsolete_path in set(self._directory.glob("wal-*.jsonl")) - {path}:
            obsolete_path.unlink()
        return WriteAheadLog(path)

    def _replay_log(self) -> None:
        tables_by_arn = {table["TableArn"]: table for table in dynamodb._tables.all_values()}
        for entry in self._log.recover_entries():
            for change in entry:
                match change:
                    case ["put", table_arn, partition_key, sort_key, item]:
                        dynamodb._set_item(tables_by_arn[table_arn], partition_key, sort_key, item)
                    case ["delete", table_arn, partition_key, sort_key]:
                        dynamodb._remove_item(tables_by_arn[table_arn], partition_key, sort_key)
                    case ["record", record]:
                        self._add_pending_record(record)
                    case ["checkpoint", stream_arn, sequence_number]:
                        self._remove_processed_records(stream_arn, sequence_number)
                    case _:
                        raise CorruptStoreError(f"The log in {self._directory} has an unknown change type {change[0]}")

    def _restore_streams(self) -> None:
        for (account_id, region, table_name), table in dynamodb._tables.all_items():
            records = list(self._pending_records.get(table.get("LatestStreamArn"), OrderedDict()).values())
            for record in records:
                # Restarts the 24-hour retention, which may have elapsed while the stack was stopped.
                record["dynamodb"]["ApproximateCreationDateTime"] = int(time.time())
            dynamodb._stream_records.set_scoped(account_id, region, table_name, records)

    def _add_pending_record(self, record: JsonObject) -> None:
        self._pending_records[record["eventSourceARN"]][record["dynamodb"]["SequenceNumber"]] = record

    def _remove_processed_records(self, stream_arn: str, last_sequence_number: str) -> None:
        records = self._pending_records[stream_arn]
        while last_sequence_number in records:
            records.popitem(last=False)

    def _install_hooks(self) -> None:
        set_item, remove_item = dynamodb._set_item, dynamodb._remove_item
        build_record, handle_request = dynamodb._build_change_record, dynamodb.handle_request

        def set_logged_item(table: JsonObject, partition_key: str, sort_key: str, item: JsonObject) -> Any:
            self._unlogged_changes.append(["put", table["TableArn"], partition_key, sort_key, item])
            return set_item(table, partition_key, sort_key, item)

        def remove_logged_item(table: JsonObject, partition_key: str, sort_key: str) -> Any:
            self._unlogged_changes.append(["delete", table["TableArn"], partition_key, sort_key])
            return remove_item(table, partition_key, sort_key)

        def build_logged_record(*arguments: Any) -> Any:
            record = build_record(*arguments)
            self._unlogged_changes.append(["record", record])
            self._add_pending_record(record)
            return record

        # MiniStack's handler never suspends, so no other request runs between a change and its log entry.
        async def handle_logged_request(method: str, path: str, headers: JsonObject, body: bytes, query: Any) -> Any:
            operation = headers.get("x-amz-target", "").rpartition(".")[2]
            needs_snapshot = False
            try:
                if operation == CHECKPOINT_OPERATION:
                    return self._checkpoint_stream(json.loads(body))
                response = await handle_request(method, path, headers, body, query)
                needs_snapshot = response[0] == 200 and not operation.startswith(LOGGED_OPERATION_PREFIXES)
                return response
            finally:
                self._persist_changes(needs_snapshot)

        dynamodb._set_item, dynamodb._remove_item = set_logged_item, remove_logged_item
        dynamodb._build_change_record, dynamodb.handle_request = build_logged_record, handle_logged_request

    def _checkpoint_stream(self, request: JsonObject) -> Any:
        self._unlogged_changes.append(["checkpoint", request["StreamArn"], request["SequenceNumber"]])
        self._remove_processed_records(request["StreamArn"], request["SequenceNumber"])
        return json_response({})

    def _persist_changes(self, needs_snapshot: bool) -> None:
        changes, self._unlogged_changes = self._unlogged_changes, []
        try:
            if needs_snapshot:
                self._write_snapshot()
            elif changes:
                self._log.append_entry(changes)
        except OSError as error:
            # Memory now differs from the disk. Exiting keeps later requests from reading or building on the lost change.
            try:
                print(f"Cannot write to {self._directory}: {error}", file=sys.stderr, flush=True)
            finally:
                os._exit(os.EX_IOERR)

    def _write_snapshot(self) -> None:
        # dynamodb.get_state() returns the same fields, but deep-copies every item first.
        tables = AccountRegionScopedDict()
        for scoped_name, table in dynamodb._tables.all_items():
            tables.set_scoped(*scoped_name, {key: table[key] for key in table if key != dynamodb._INDEX_MEMBERS})
        state = {field: getattr(dynamodb, f"_{field}") for field in METADATA_FIELDS} | {
            "tables": tables,
            "kith_generation": self._generation + 1,
            "kith_pending_records": [
                record for records in self._pending_records.values() for record in records.values()
            ],
        }
        snapshot = {"__ministack_format__": persistence.STATE_FORMAT_VERSION, "payload": state}
        temporary_path = self._snapshot_path.with_suffix(".tmp")
        with temporary_path.open("w", encoding="ascii") as file:
            file.write(json.dumps(snapshot, default=persistence._json_default, separators=(",", ":")))
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(self._snapshot_path)
        self._generation += 1
        self._log.close_file()
        self._log = self._open_log()
