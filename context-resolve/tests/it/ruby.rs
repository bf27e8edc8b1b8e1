//! Ruby.
use context_test_utils::check;

#[test]
fn constants_follow_the_nesting() {
    check(
        "Billing::Charge#call",
        r#"
//- app/billing/charge.rb
module Billing
  class Charge
    def self.call; end
  end
end
//- app/charge.rb
class Charge
  def self.call; end
end
//- app/use.rb
module Billing
  class Run
    def go
      Charge.call <- resolved
      ::Charge.call
    end
  end
end
Billing::Charge.call <- resolved
Charge.call
"#,
    );
}

#[test]
fn mixins_variables_and_names_give_receivers() {
    check(
        "Follows#follow!",
        r#"
//- follows.rb
module Follows
  def follow!(other); end
end
//- account.rb
class Account < ApplicationRecord
  include Follows
  def befriend(other)
    follow!(other) <- resolved
  end
end
//- tag.rb
class Tag
  def follow!(other); end
end
//- use.rb
class Use
  def initialize
    @own = Account.new
  end
  def run(target_account, tag, thing)
    @own.follow!(1) <- resolved
    Account.where(a: 1).first.follow!(1) <- inferred
    target_account.follow!(1) <- inferred
    Tag.new.follow!(1)
    thing.follow!(1) <- name_only
  end
end
"#,
    );
}

#[test]
fn a_variable_is_no_call_of_a_method_with_its_name() {
    check(
        "Page#cart",
        r#"
//- page.rb
class Page
  def cart
    @cart ||= load
  end
  def show
    cart.total <- resolved
    @cart.total
  end
end
"#,
    );
}

#[test]
fn hooks_associations_and_examples_reach_a_method() {
    check(
        "Post#publish",
        r#"
//- app/post.rb
class Post < ApplicationRecord
  after_save :publish <- inferred
  def publish; end
end
class Draft < Post
  def publish
    super <- resolved
  end
end
//- app/user.rb
class User < ApplicationRecord
  has_many :posts
  belongs_to :pinned, class_name: 'Post'
  def run
    pinned.publish <- inferred
    posts.each(&:publish) <- inferred
  end
end
//- spec/post_spec.rb
RSpec.describe Post do
  let(:own) { described_class.new }
  it 'works' do
    subject.publish <- inferred
    own.publish <- inferred
  end
end
RSpec.describe Draft do
  it('works') { subject.publish }
end
"#,
    );
}

#[test]
fn a_bare_call_in_a_block_means_the_only_method_of_its_name() {
    check(
        "Base#halt",
        r#"
//- base.rb
class Base
  def halt; end
end
//- app.rb
get('/') { halt 404 } <- inferred
"#,
    );
}

#[test]
fn an_association_finds_the_class_of_its_singular() {
    for (plural, class) in [
        ("branches", "Branch"),
        ("matches", "Match"),
        ("movies", "Movie"),
        ("houses", "House"),
        ("people", "Person"),
        ("line_items", "LineItem"),
    ] {
        let project = format!(
            r#"
//- app/record.rb
class {class} < ApplicationRecord
  def close; end
end
//- app/owner.rb
class Owner < ApplicationRecord
  has_many :{plural}
  def run
    {plural}.first.close <- inferred
  end
end
"#
        );
        check(&format!("{class}#close"), &project);
    }
}
