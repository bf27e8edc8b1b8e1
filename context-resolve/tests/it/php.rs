//! PHP.
use context_test_utils::check;

#[test]
fn receivers_get_types_from_injection_comments_and_containers() {
    check(
        "Albums::recent",
        r#"
//- composer.json
{"autoload": {"psr-4": {"App\\": "app/"}}}
//- app/Repos/Albums.php
<?php
namespace App\Repos;
class Albums {
    public function recent() {}
    public static function make(): static {}
}
//- app/Repos/Artists.php
<?php
namespace App\Repos;
class Artists { public function recent() {} }
//- app/Page.php
<?php
namespace App;
use App\Repos\{Albums as Records, Artists};
use Vendor\Feed;
class Page {
    public function __construct(private Records $records, private Artists $artists) {}
    /** @param array<Records> $all */
    public function show(array $all, Feed $feed, $unknown) {
        $this->records->recent(); <- resolved
        $this->artists->recent();
        Repos\Albums::make()->recent(); <- resolved
        \App\Repos\Albums::make()?->recent(); <- resolved
        foreach ($all as $one) { $one->recent(); } <- resolved
        app(Records::class)->recent(); <- inferred
        app(Artists::class)->recent();
        $feed->recent();
        $unknown->recent(); <- name_only
    }
}
"#,
    );
}

#[test]
fn a_trait_overrides_the_parent_class() {
    check(
        "Scans::scan",
        r#"
//- a.php
<?php
trait Scans { function scan() {} }
class Base { function scan() {} }
class Files extends Base {
    use Scans;
    function run() { $this->scan(); } <- resolved
}
(new Base())->scan();
"#,
    );
}

#[test]
fn a_facade_forwards_to_its_class() {
    check(
        "License::check",
        r#"
//- a.php
<?php
class License { function check() {} }
class Licensing extends \Vendor\Facade {
    protected static function getFacadeAccessor() { return License::class; }
}
Licensing::check(); <- resolved
"#,
    );
}

#[test]
fn a_class_and_a_string_name_a_method() {
    check(
        "Carts::show",
        r#"
//- a.php
<?php
class Carts { function show() {} }
class Orders { function show() {} }
Route::get('/cart', [Carts::class, 'show']); <- inferred
Route::get('/order', [Orders::class, 'show']);
"#,
    );
}

#[test]
fn a_relation_is_a_method_and_a_property() {
    check(
        "Vault::label",
        r#"
//- a.php
<?php
class Vault extends Model { function label() {} public $label; }
class Contact extends Model {
    function vault(): BelongsTo { return $this->belongsTo(Vault::class); }
    function shared(): HasMany { return $this->hasMany(Vault::class)->latest(); }
    function show() {
        $this->vault->label(); <- inferred
        $this->vault->label;
        $this->shared()->where('a', 1)->first()->label(); <- inferred
    }
}
"#,
    );
}
