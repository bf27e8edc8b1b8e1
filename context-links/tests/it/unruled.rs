//! Links that no rule knows: by a shared key or type, by a URL's words, and by text alone.

use context_core::internal::SymbolName;
use context_links::{Direction, Endpoint, Links, Start};
use context_resolve::Resolver;
use context_test_utils::Project;

use crate::routes;

fn with_links<T>(fixture: &str, work: impl FnOnce(&Links<'_, '_>, &Resolver<'_>) -> T) -> T {
    let project = Project::new(fixture);
    let resolver = Resolver::new(&project);
    work(&Links::new(&resolver), &resolver)
}

/// Checks the sites that share a key, each as its line, its side and its handler.
#[track_caller]
fn check_shared(fixture: &str, key: &str, expected: &[&str]) {
    let mut found = with_links(fixture, |links, _| {
        let describe = |each: &Endpoint| {
            let handlers = links
                .handlers_of(each)
                .into_iter()
                .map(|it| format!(" {}", it.qualified_name()));
            format!(
                "{}:{} {:?}{}",
                each.path(),
                each.line,
                each.side,
                String::from_iter(handlers)
            )
        };
        Vec::from_iter(links.with_shared(key, Vec::new()).iter().map(describe))
    });
    found.sort();
    assert_eq!(found, expected);
}

/// The rows of a trace from a function, each as its place and its remark.
fn trace(fixture: &str, function: &str, direction: Direction) -> Vec<String> {
    with_links(fixture, |links, resolver| {
        let start = resolver
            .definitions(&SymbolName::parse(function).unwrap())
            .remove(0);
        let rows = links
            .trace(&[Start::Symbol(start)], direction, &[])
            .rows
            .into_iter();
        let described = rows.map(|(row, _)| {
            format!(
                "{}:{} {}",
                row.path(),
                row.line().unwrap(),
                row.remark().unwrap_or_default()
            )
        });
        described.map(|row| row.trim_end().to_owned()).collect()
    })
}

/// The lines that send to the route at a URL.
#[track_caller]
fn check_senders(fixture: &str, method: &str, url: &str, expected: &[&str]) {
    let mut found = with_links(fixture, |links, _| {
        let routes = links.at_url(Some(method), url);
        let all = routes.iter().flat_map(|route| links.links_to(route));
        Vec::from_iter(all.map(|link| format!("{}:{}", link.sender.path(), link.sender.line)))
    });
    found.sort();
    assert_eq!(found, expected);
}

const OWN_BUS: &str = "
//- keys.ts
export const PAID = 'order.paid'
//- pay.ts
import { PAID } from './keys'
export function pay(order) {
  log.info('order.paid', order)
  hub.broadcast(PAID, order)
}
//- mail.ts
export function thank() {}
hub.whenever('order.paid', thank)
//- stock.py
def restock(): pass
TABLE = {'order.paid': restock}
//- mail.test.ts
hub.whenever('order.paid', () => {})
";

#[test]
fn a_key_links_across_constants_languages_and_tables() {
    let sites = [
        "mail.ts:2 Handles thank",
        "pay.ts:4 Sends",
        "stock.py:2 Handles restock",
    ];
    check_shared(OWN_BUS, "order.paid", &sites);
    check_shared(OWN_BUS, "PAID", &sites);
}

#[test]
fn a_trace_crosses_an_unknown_bus_both_ways() {
    let down = trace(OWN_BUS, "pay", Direction::Down);
    assert!(
        down.contains(&"pay.ts:4 sends key PAID".to_owned())
            && down.contains(&"mail.ts:1".to_owned()),
        "{down:?}"
    );
    let up = trace(OWN_BUS, "thank", Direction::Up);
    assert_eq!(
        up,
        [
            "mail.ts:1",
            "mail.ts:2 handles key order.paid",
            "pay.ts:4 sends key order.paid"
        ]
    );
}

#[test]
fn a_queue_object_links_what_fills_it_to_what_drains_it() {
    let fixture = "
//- queues.ts
export const MailQueue = makeQueue()
//- use.ts
import { MailQueue } from './queues'
function deliver() {}
MailQueue.stats()
MailQueue.enqueue({ to: 1 })


createRunner(MailQueue, { run: traced('mail.run', deliver), onError: () => {} })
";
    check_shared(
        fixture,
        "MailQueue",
        &["use.ts:4 Sends", "use.ts:7 Handles deliver"],
    );
}

#[test]
fn a_message_type_links_where_it_is_handed_over_to_where_it_is_taken() {
    let fixture = "
//- Renamed.cs
class MovieRenamed {}
class BackupCommand {}
//- Use.cs
class Renamer {
  void Rename() {
    var message = new MovieRenamed();
    hub.Fire(message);
  }
  void Describe(MovieRenamed renamed) {}
}
class Extras : IHandle<MovieRenamed>, IExecute<BackupCommand> {
  public void Handle(MovieRenamed message) {}
  public void Execute(BackupCommand command) {}
}
//- ui.js
const BACKUP = 'Backup'
dispatch({ name: BACKUP })
";
    check_shared(
        fixture,
        "MovieRenamed",
        &["Use.cs:4 Sends", "Use.cs:8 Handles Extras.Handle"],
    );
    check_shared(
        fixture,
        "BACKUP",
        &["Use.cs:8 Handles Extras.Execute", "ui.js:2 Sends"],
    );
}

#[test]
fn a_key_may_be_a_case_a_struct_or_the_name_of_a_function() {
    let fixture = r#"
//- go.mod
module shop
//- count.go
package shop
type PlayCount struct{ Count int }
func count() { broker.Send(&PlayCount{Count: 1}) }
//- ui.js
function onMessage(message) {
  switch (message.kind) {
    case 'playCount':
      return show()
  }
}
invoke('store_dir')
//- main.rs
fn store_dir() {}
"#;
    check_shared(
        fixture,
        "playCount",
        &["count.go:3 Sends", "ui.js:3 Handles"],
    );
    check_shared(
        fixture,
        "store_dir",
        &["main.rs:1 Handles store_dir", "ui.js:7 Sends"],
    );
}

#[test]
fn a_word_that_is_only_passed_around_is_no_link() {
    let fixture = "//- a.js\nt('cart.title')\nrender('cart.title', 1)\nif (x === 'cart.title') y()";
    check_shared(fixture, "cart.title", &[]);
}

#[test]
fn a_trace_does_not_take_columns_and_library_types_for_keys() {
    let php = "
//- Bill.php
<?php
class Bill {
  function id() {}
  function find($query) { $query->where('bill_id', 7); $query->join('bill_types'); }
  function row(Bill $bill) { return ['bill_id' => $bill->id]; }
  function create($table) { $table->references('id')->on('bill_types'); }
}
";
    assert_eq!(trace(php, "Bill.find", Direction::Down), ["Bill.php:4"]);
    let form = "
//- form.tsx
export function Edit(form) {
  const kind = form.watch('domainType')
  form.trigger('certName')
  const onSubmit = (data) => data.domainType === 'compose'
  return <Field name='certName' render={() => kind} />
}
";
    let rows = trace(form, "Edit", Direction::Down);
    assert!(!rows.concat().contains("handles"), "{rows:?}");
    let csharp = "
//- Net.cs
class Net {
  void Ping() { socket.Send(new IPEndPoint(1)); }
  void Respond(IPEndPoint from) {}
}
";
    let rows = trace(csharp, "Net.Ping", Direction::Down);
    assert!(!rows.concat().contains("handles"), "{rows:?}");
}

#[test]
fn an_event_of_dotnet_links_by_its_name_and_not_by_its_arguments() {
    let fixture = "
//- Users.cs
class UserEventArgs {}
class Users {
  public event EventHandler<UserEventArgs> UserSaved;
  public event EventHandler<UserEventArgs> UserDeleted;
  void Save() { UserSaved?.Invoke(this, new UserEventArgs()); }
}
//- Audit.cs
class Audit {
  Audit(Users users) {
    users.UserSaved += OnSaved;
    users.UserDeleted += OnDeleted;
  }
  void OnSaved(object sender, UserEventArgs e) {}
  void OnDeleted(object sender, UserEventArgs e) {}
}
";
    let rows = [
        "Users.cs:5",
        "Users.cs:5 sends key UserSaved",
        "Audit.cs:3 handles key UserSaved",
        "Audit.cs:6",
    ];
    assert_eq!(trace(fixture, "Users.Save", Direction::Down), rows);
}

#[test]
fn a_path_counts_behind_a_helper_or_in_a_table() {
    let fixture = r#"
//- go.mod
module shop
//- routes.go
package shop
func routes(api huma.API) {
	Register(api, huma.Operation{Method: http.MethodPost, Path: "/api/user/password/token"}, token)
}
func token() {}
//- web/a.ts
const apiUrl = (path) => new URL(base() + path).toString()
export const reset = () => http.post(apiUrl('user/password/token'))
//- web/b.ts
export const paths = { request: '/user/password/token', page: '/token' }
"#;
    let senders = ["web/a.ts:2", "web/b.ts:1"];
    check_senders(fixture, "POST", "/api/user/password/token", &senders);
}

#[test]
fn a_url_with_no_known_route_is_matched_by_its_words() {
    routes::check(
        "
//- package.json
//- server/boats.ts
function moor() {}
mount('POST', '/:id/moor', moor)
//- server/crew.ts
function moorCrew() {}
mount('POST', '/:id/moor', moorCrew)
//- app/api/auth/[[...path]]/route.ts
export function POST() {
  switch (action) {
    case 'sign-in':
      return signIn()
    case 'sign-out':
      return signOut()
  }
}
//- php/Controller/HarbourFeesController.php
<?php class HarbourFeesController { function waiveAction() {} function destroy() {} }
",
        "
POST /api/boats/7/moor ?moor
GET /api/boats/7/moor -
POST /api/auth/sign-out ?5
POST /api/auth/other POST
POST /harbour-fees/7/waive ?HarbourFeesController::waiveAction
DELETE /harbour-fees/7 ?HarbourFeesController::destroy
GET /unknown/thing -
",
    );
}

#[test]
fn a_send_with_no_handler_comes_with_the_lines_that_hold_its_key() {
    let fixture = "
//- a.js
function save() {
  fetch('/api/drafts')
  bus.emit('lonely')
}
//- b.py
KINDS = ['drafts']
";
    let rows = [
        "a.js:1",
        "a.js:2 sends GET /api/drafts; no handler found",
        "b.py:1",
        "a.js:3 sends event lonely; no handler found, and no other line of source has the key",
    ];
    assert_eq!(trace(fixture, "save", Direction::Down), rows);
}

#[test]
fn templates_request_routes_by_url_and_by_name() {
    let fixture = r#"
//- shop/urls.py
urlpatterns = [path("carts/<int:pk>/pay/", pay, name="pay"), path("about/", about, name="about")]
//- shop/templates/cart.html
<form method="post" action="/carts/{{ cart.id }}/pay/">
<a href="{% url 'shop:pay' cart.id %}">
<a href="{% url 'shop:about' %}">
//- web/cart.js
send('POST', '/carts/' + id + '/pay/')
navigate('/carts/7/pay/')
"#;
    let senders = [
        "shop/templates/cart.html:1",
        "shop/templates/cart.html:2",
        "web/cart.js:1",
    ];
    check_senders(fixture, "POST", "/carts/7/pay/", &senders);
}

#[test]
fn a_path_helper_builds_the_route_of_its_words_and_method() {
    let fixture = "
//- config/routes.rb
resources :photos
//- app/controllers/photos_controller.rb
class PhotosController
  def index; end
  def show; end
  def edit; end
  def destroy; end
end
//- app/views/photos/index.html.erb
<%= link_to 'All', photos_path %>
<%= link_to 'One', photo_path(photo) %>
<%= link_to 'Edit', edit_photo_path(photo) %>
<%= button_to 'Drop', photo_path(photo), method: :delete %>
";
    let requests = [
        ("GET", "/photos"),
        ("GET", "/photos/7"),
        ("GET", "/photos/7/edit"),
        ("DELETE", "/photos/7"),
    ];
    for (line, (method, url)) in (1..).zip(requests) {
        check_senders(
            fixture,
            method,
            url,
            &[&format!("app/views/photos/index.html.erb:{line}")],
        );
    }
}

#[test]
fn an_operation_id_leads_through_a_generated_client_and_to_a_handler_with_no_route() {
    let fixture = r#"
//- openapi.yaml
paths:
  /boats/{id}/moor:
    put:
      operationId: MoorBoat
  /boats/{id}/sink:
    post:
      operationId: sinkBoat
//- Boats.java
class Boats {
  @PutMapping("/boats/{id}/moor") void moor() { service.moorBoat(); }
}
//- controllers/boats.py
def sink_boat(id): pass
//- web/generated/api.ts
export class Boats { moorBoat() {} }
//- web/page.ts
import { Boats } from './generated/api'
new Boats().moorBoat()
"#;
    check_senders(fixture, "PUT", "/boats/7/moor", &["web/page.ts:2"]);
    routes::check(fixture, "POST /boats/7/sink ?sink_boat");
}

#[test]
fn a_union_of_events_a_tasks_module_and_a_topics_pattern_pick_their_handlers() {
    let fixture = r#"
//- app/Listeners/Audit.php
<?php class Audit { function handle(Paid|Refunded $event) {} }
//- app/Pay.php
<?php class Paid {} class Refunded {}
function pay() { event(new Paid()); }
//- billing/tasks.py
@shared_task
def process(): pass
//- mail/tasks.py
@shared_task
def process(): pass
//- start.py
import celery
def start(): app.send_task("billing.tasks.process")
//- Orders.java
class Orders {
  @KafkaListener(topicPattern = "orders.*") void take() {}
  void give(KafkaTemplate kafka) { kafka.send("orders-eu", 1); }
  @HttpExchange(url = "/pets") interface Pets { @GetExchange("/all") void all(); }
}
"#;
    let last = |function| trace(fixture, function, Direction::Down).pop().unwrap();
    assert_eq!(last("pay"), "app/Listeners/Audit.php:1 handles event Paid");
    assert_eq!(
        trace(fixture, "start", Direction::Down)[2..],
        ["billing/tasks.py:2"]
    );
    assert_eq!(last("give"), "Orders.java:2 handles kafka orders*");
    assert!(with_links(fixture, |links, _| links
        .endpoints()
        .iter()
        .any(|each| each.label() == "GET /pets/all")));
}
