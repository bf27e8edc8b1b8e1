//! Go.
use context_test_utils::check;

#[test]
fn methods_are_found_across_a_package_and_through_interfaces() {
    check(
        "Store.Save",
        r#"
//- go.mod
module example.com/shop
//- store/store.go
package store
type Store struct{}
func New() (*Store, error) { return nil, nil }
//- store/save.go
package store
func (s *Store) Save() {}
type Cache struct{}
func (c Cache) Save() {}
//- main.go
package main
import "example.com/shop/store"
type Saver interface{ Save() }
type Server struct{ *store.Store }
func run(saver Saver, server Server, cache store.Cache, all map[string]*store.Store) {
	s, _ := store.New()
	s.Save() <- resolved
	server.Save() <- resolved
	saver.Save() <- inferred
	cache.Save()
	if one, ok := all["a"]; ok {
		one.Save() <- resolved
	}
}
"#,
    );
}
