//! C and C++.
use context_test_utils::check;

#[test]
fn a_static_function_hides_the_shared_one() {
    check(
        "cart.total",
        r#"
//- cart.h
int total(void);
//- cart.c
#include "cart.h"
int total(void) { return 1; }
//- use.c
#include "cart.h"
int run(void) { return total(); } <- resolved
//- other.c
static int total(void) { return 2; }
int other(void) { return total(); }
"#,
    );
}

#[test]
fn methods_are_declared_in_headers_and_defined_elsewhere() {
    check(
        "Table::Get",
        r#"
//- include/table.h
namespace db {
class Table {
 public:
  int Get(int key);
  int First();
};
class Cache {
 public:
  int Get(int key);
};
}
//- table.cc
#include "table.h"
namespace db {
int Table::Get(int key) { return 1; }
int Table::First() { return Get(0); } <- resolved
}
//- use.cc
#include "table.h"
void Run(std::unique_ptr<db::Table> table, db::Cache* cache) {
  table->Get(1); <- resolved
  cache->Get(1);
}
"#,
    );
}

#[test]
fn export_macros_nested_classes_and_relative_namespaces_are_read() {
    check(
        "Batch::Clear",
        r#"
//- batch.h
namespace db {
namespace log {
class DB_EXPORT Batch {
 public:
  void Clear() LOCKS_EXCLUDED(mutex_);
};
}
class Writer {
  struct State;
  State* state_;
  void Reset();
};
}
//- writer.cc
namespace db {
struct Writer::State { log::Batch batch; };
void Writer::Reset() { state_->batch.Clear(); } <- resolved
}
"#,
    );
}
