/* Made by `npm run bundle` from src/render/html/web. It includes these libraries.

d3-array

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-color

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-format

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-hierarchy

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-interpolate

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-scale

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

preact

The MIT License (MIT)

Copyright (c) 2015-present Jason Miller

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.
*/
"use strict";(()=>{var N,vt,Pi,ae,Fn,tn,Mt,Ze,kt,Kn,Hn,Oi,Oe=Symbol.for("pv"),rn={},on=[],Ii=/^m(i|n|o|s|text|space)$/,St=Array.isArray,Rt=on.slice,fe=Object.assign;function ce(e){
e&&e.parentNode&&e.remove()}function Je(e,n,t,r,i){var o={type:e,props:n,key:t,ref:r,__k:null,__:null,__b:0,__e:null,__c:null,constructor:Oe,__v:i||++vt,__i:-1,__u:0};return!i&&N.vnode&&N.
vnode(o),o}function k(e){return e.children}function en(e,n){this.props=e,this.context=n,this.__g=0}function he(e,n){if(n!=null){for(var t;n<e.__k.length;n++)if((t=e.__k[n])&&
t.__e)return t.__e;if(typeof e.type!="function"||e.props.__P)return null}return e.__&&he(e.__,e.__i+1)}function xt(e){(8&e.__g||(e.__g|=8,ae.push(e),tn++))&&Fn==
N.debounceRendering||((Fn=N.debounceRendering)||queueMicrotask)(Ct)}function Ct(){try{for(var e,n,t,r,i,o,a,s=1;ae.length;)if(N.__k&&N.__k(),ae.length>s&&ae.sort(
Mt),e=ae.shift(),s=ae.length,e&&8&e.__g&&(i=e.__P)&&(r=(n=e.__v).__e,o=[],a=[],(t=fe({constructor:Oe},n)).__v=n.__v+1,N.vnode&&N.vnode(t),zn(i,t,n,e.__n,i.namespaceURI,
32&n.__u?[r]:null,o,r||he(n),32&n.__u,a),t.__v=n.__v,t.__.__k[t.__i]=t,At(o,t,a),n.__=n.__e=null,t.__e!=r))for(;(t=t.__)&&t.__c&&!t.props.__P;)t.__e=null,t.__k.
some(function(l){return l&&(t.__e=l.__e)})}finally{(tn=ae.length)&&(Fn||queueMicrotask)(Ct)}}function Nt(e,n,t,r,i,o,a,s,l,c,f){var h,d,m,y,w,b,x,_=r.__k||on;for(St(
n)||(n=[n]),l=Di(t,n,_,l,b=n.length),h=0;h<b;h++)(m=t.__k[h])!=null&&(d=~m.__i&&_[m.__i]||rn,m.__i=h,x=zn(e,m,d,i,o,a,s,l,c,f),y=m.__e,(d.ref!=m.ref||8&d.__u)&&
(d.ref&&Wn(d.ref,null,m,d),m.ref&&f.push(m.ref,m.__c||y,m)),w=w||y,!(4&m.__u)||m.__v&&l&&l==d.__e&&typeof m.type=="function"?typeof m.type=="function"&&x!==void 0?
l=x:y&&(l=y.nextSibling):l=$t(m,l,e,!d.__v),d.__&&(d.__=d.__e=null),m.__u&=-21);return t.__e=w,l}function Di(e,n,t,r,i){var o,a,s,l,c,f,h,d,m,y=t.length,w=y,b=0,
x=0,_=e.__k=Array(i);for(o=0;o<i;o++)(a=n[o])!=null&&typeof a!="boolean"&&typeof a!="function"?(typeof a!="object"||a.constructor===String?a=_[o]=Je(null,a):St(
a)?a=_[o]=Je(k,{children:a}):a.constructor===Oe&&a.__b?a=_[o]=Je(a.type,a.props,a.key,a.ref,a.__v):_[o]=a,l=o+b,a.__=e,a.__b=e.__b+1,s=null,~(c=a.__i=qi(a,t,l,w))&&
(w--,(s=t[c])&&(s.__u|=2)),s&&s.__v?(a.__u|=16,c==l-1?b--:c==l+1?b++:c!=l&&(c>l?b--:b++,x=1)):(~c||(i>y?b--:i<y&&b++),typeof a.type!="function"&&(a.__u|=4))):_[o]=
null;if(x){for(f=[],h=[],o=0;o<i;o++)if((a=_[o])&&16&a.__u){for(b=0,d=f.length;b<d;)f[m=b+d>>1]<a.__i?b=m+1:d=m;f[b]=a.__i,h[o]=b+1}for(b=f.length;o--;)h[o]&&(h[o]==
b?b--:_[o].__u|=4)}if(w)for(o=0;o<y;o++)!(s=t[o])||2&s.__u||(s.__e==r&&(r=he(s)),Bn(s,s));return r}function $t(e,n,t,r){var i,o,a,s,l;if(typeof e.type=="functio\
n"){if(e.props.__P)return n;if(i=e.__k)for(o=0;o<i.length;o++)(a=i[o])&&(a.__=e,n=$t(a,n,t,!1));return n}for(n&&!n.parentNode&&(n=he(e))&&!n.parentNode&&(n=null),
s=e.__e,l=n;l&&l.nodeType==8;)l=l.nextSibling;for(s!=l&&(!r&&t.moveBefore&&s.parentNode?t.moveBefore(s,n):t.insertBefore(s,n||null)),n=s;(n=n&&n.nextSibling)&&n.
nodeType==8&&!n.data.startsWith("$s"););return n}function qi(e,n,t,r){var i,o=e.key,a=e.type,s=n[t],l=s&&!(2&s.__u);if(s===null&&o==null||l&&o==s.key&&a==s.type)return t;if(r>(l?1:0)){for(i=t-1;i>=0;i--)if((s=
n[i])&&!(2&s.__u)&&o==s.key&&a==s.type)return i;for(i=t+1;i<n.length;i++)if((s=n[i])&&!(2&s.__u)&&o==s.key&&a==s.type)return i}return-1}function wt(e,n,t){t==null&&
(t=""),n[0]=="-"?e.setProperty(n,t):e[n]=t}function Qe(e,n,t,r,i){var o,a;if(n=="style")if(typeof t=="string")e.style.cssText=t;else{if(typeof r=="string"&&(e.style.
cssText=r=""),r)for(n in r)t&&n in t||wt(e.style,n);if(t)for(n in t)r&&t[n]===r[n]||wt(e.style,n,t[n])}else if(n[0]=="o"&&n[1]=="n")typeof t!="function"&&(t=null),
(e.__e||(e.__e={}))[n]=t,t&&typeof r=="function"||(a=Hn[n]||(Hn[n]=Fi(n)),(e.__a||(e.__a={}))[n]=Kn,o=n!=(n=n.replace(kt,"$1")),(n=n.slice(2))[0]<"a"&&(n=n.toLowerCase()),
t?e.addEventListener(n,a,o):e.removeEventListener(n,a,o));else{if(i=="http://www.w3.org/2000/svg")n=n.replace(/xlink(H|:h)/,"h").replace(/sName$/,"s");else if(n!=
"width"&&n!="height"&&n!="href"&&n!="list"&&n!="form"&&n!="tabIndex"&&n!="download"&&n!="rowSpan"&&n!="colSpan"&&n!="role"&&n!="popover"&&n in e)try{return void(e[n]=
t??"")}catch{}if(typeof t=="function")return;t==null||t===!1&&n[4]!="-"?e.removeAttribute(n):e.setAttribute(n,n=="popover"&&t==1?"":t)}}function Fi(e){return function(n){
var t=this.__e;if(t){if(t=t[e],n[Ze]==null)n[Ze]=Kn++;else if(n[Ze]<this.__a[e])return;return t(N.event?N.event(n):n)}}}function zn(e,n,t,r,i,o,a,s,l,c){var f,h,
d,m,y,w,b,x,_,g,p,S,M,T,E,oe,B,Z,R=n.type;if(n.constructor!==Oe)return null;128&t.__u&&(l=32&t.__u,f=t.__c.__z)&&(n.__u|=l,h=o=[],f.nodeType==8?s=nn(f,o):o.push(
f),s=o[0]||s),(f=N.__b)&&f(n);e:if(typeof R=="function"){d=a.length;try{if(x=n.props,_=(f=R.prototype)&&f.render,g=(f=R.contextType)&&r[f.__c],p=f?g?g.props.value:
f.__:r,(m=t.__c)?(n.__c=m,2&m.__g&&(m.__g|=1)):(_?n.__c=m=new R(x,p):(n.__c=m=new en(x,p),m.constructor=R,m.render=Ki),g&&g.sub(m),m.state||(m.state={}),m.__n=r,
m.__g|=8,m.__h=[],m.__k=[]),_&&(m.__s||(m.__s=m.state),R.getDerivedStateFromProps&&(m.__s==m.state&&(m.__s=fe({},m.__s)),fe(m.__s,R.getDerivedStateFromProps(x,m.
__s)))),y=m.props,w=m.state,m.__v=n,t.__c){if(x!==y&&_&&!R.getDerivedStateFromProps&&m.componentWillReceiveProps&&m.componentWillReceiveProps(x,p),n.__v==t.__v&&
!(8&m.__g)||!(4&m.__g)&&m.shouldComponentUpdate&&m.shouldComponentUpdate(x,m.__s,p)===!1){n.__v!=t.__v&&(m.props=x,m.state=m.__s,m.__g&=-9),n.__e=t.__e,n.__k=t.
__k,n.__k.some(function(L){L&&(L.__=n)}),on.push.apply(m.__h,m.__k),m.__k=[],m.__h.length&&a.push(m),s=he(t);break e}m.componentWillUpdate&&m.componentWillUpdate(
x,m.__s,p),_&&m.componentDidUpdate&&m.__h.push(function(){m.componentDidUpdate(y,w,b)})}else _&&!R.getDerivedStateFromProps&&m.componentWillMount&&m.componentWillMount(),
_&&m.componentDidMount&&m.__h.push(m.componentDidMount);m.context=p,m.props=x,m.__P=e,m.__g&=-5,S=N.__r,M=_?1:25;do m.__g&=-9,S&&S(n),f=m.render(m.props,m.state=
m.__s,m.context);while(8&m.__g&&--M);_&&(on.push.apply(m.__h,m.__k),m.__k=[]),m.state=m.__s,m.getChildContext&&(r=fe({},r,m.getChildContext())),_&&t.__c&&m.getSnapshotBeforeUpdate&&
(b=m.getSnapshotBeforeUpdate(y,w)),T=f&&f.type===k&&f.key==null?f.props.children:f,x.__P&&(f=s,i=(e=x.__P).namespaceURI,l=o=null,t.props&&t.props.__P!=e&&(t.__k.
some(function(L){L&&Bn(L,L)}),t.__k=null),s=t.__k&&he(t,0)),s=Nt(e,T,n,t,r,i,o,a,s,l,c),x.__P&&(n.__e=null,s=f),n.__u&=-161,h&&h.some(ce),m.__h.length&&a.push(m),
1&m.__g&&(m.__g&=-4)}catch(L){if(a.length=d,n.__v=null,l||o)if(L&&L.then){if(n.__u|=128|l,o){for(~(B=o.indexOf(s||void 0))||(B=o.length);(Z=o[B-1])&&Z.nodeType==
8;)B--;for(;B<o.length;B++)if(Z=o[B])if(o[B]=null,E){if(Z==oe)break}else{if(Z.nodeType!=8)break;Z.data.startsWith("$s")&&(oe=nn(E=Z))}}if(!E){for(;s&&s.nodeType==
8&&s.nextSibling;)s=s.nextSibling;E=s}(f=nn(E=n.__c.__z||(n.__c.__z=E)))?(n.__e=E,s=f):n.__e=s,s=s&&s.nextSibling}else o&&o.some(ce);else n.__e=t.__e;n.__k||(n.
__k=t.__k||[]),n.__k.some(function(I){I&&(I.__=n)}),L&&L.then||Tt(n),(f=t.__c)&&f.__v!=n&&((n.__c=f).__v=n),N.__e(L,n,t)}}else s=n.__e=Hi(t.__e,n,t,r,i,o,a,l,c,
e);return(f=N.diffed)&&f(n),s}function nn(e,n){if(e&&e.nodeType==8&&e.data.startsWith("$s"))for(var t=1;e=e.nextSibling;){if(e.nodeType==8){if(e.data.startsWith(
"$s"))t++;else if(e.data.startsWith("/$s")&&!--t)return e}n&&n.push(e)}}function Tt(e){e&&(e.__c&&(e.__c.__g|=4),e.__k&&e.__k.some(Tt))}function At(e,n,t){for(var r=0;r<
t.length;)Wn(t[r++],t[r++],t[r++]);N.__c&&N.__c(n,e),e.some(function(i){try{e=i.__h,i.__h=[],e.some(function(o){o.call(i)})}catch(o){N.__e(o,i.__v)}})}function Hi(e,n,t,r,i,o,a,s,l,c){
var f,h,d,m,y,w,b,x,_=t.props||rn,g=n.props,p=n.type;if(p=="svg"?i="http://www.w3.org/2000/svg":p=="math"?i="http://www.w3.org/1998/Math/MathML":i||(i="http://w\
ww.w3.org/1999/xhtml"),o){for(f=0;f<o.length;f++)if((y=o[f])&&(p?y.localName==p:y.nodeType==3)){e=y,o[f]=null;break}}if(!e){if(x=c.ownerDocument||document,!p)return x.
createTextNode(g);e=x.createElementNS(i,p,g.is?g:c),s&&(N.__m&&N.__m(n,o),s=!1),o=null}if(p){if(c=p=="template"&&e.content||e,o=p=="textarea"&&g.defaultValue!=null?
null:o&&Rt.call(c.childNodes),!s&&o)for(_={},f=0;f<e.attributes.length;f++)_[(y=e.attributes[f]).name]=y.value;for(f in _)y=_[f],f=="dangerouslySetInnerHTML"?d=
y:f=="children"||f in g||f=="value"&&"defaultValue"in g||f=="checked"&&"defaultChecked"in g||Qe(e,f,null,y,i);for(f in g)y=g[f],f=="children"?m=y:f=="dangerousl\
ySetInnerHTML"?h=y:f=="value"?w=y:f=="checked"?b=y:s&&typeof y!="function"||_[f]===y||Qe(e,f,y,_[f],i);h?(s||d&&(h.__html==d.__html||h.__html==e.innerHTML)||(e.
innerHTML=h.__html),n.__k=[]):(d&&(e.textContent=""),(p=="foreignObject"||i=="http://www.w3.org/1998/Math/MathML"&&Ii.test(p))&&(i="http://www.w3.org/1999/xhtml"),
Nt(c,m,n,t,r,i,o,a,o?o[0]:t.__k&&he(t,0),s,l),o&&o.some(ce)),s&&p!="textarea"||(f="value",p=="progress"&&w==null?e.removeAttribute(f):w==null||w===e[f]&&(p!="pr\
ogress"||w)||Qe(e,f,w,_[f],i),f="checked",b!=null&&b!=e[f]&&Qe(e,f,b,_[f],i))}else _===g||s&&e.data==g||(e.data=g);return e}function Wn(e,n,t,r){try{typeof e=="\
function"?n?n.__x=e(n)||1:r&&(r=r.__c||r.__e)&&(n=r.__x)&&(r.__x=null,typeof n=="function"?n():e(null)):e.current=n}catch(i){N.__e(i,t)}}function Bn(e,n,t){var r,
i,o,a;if(N.unmount&&N.unmount(e),!(r=e.ref)||r.current&&r.current!=e.__e||Wn(r,null,n,e),r=e.__c){if(r.componentWillUnmount)try{r.componentWillUnmount()}catch(s){
N.__e(s,n)}r.__P=r.__n=null}if(r=e.__k)for(a=0;a<r.length;a++)r[a]&&Bn(r[a],n,typeof e.type!="function"||t&&!e.props.__P);t||((r=e.__c)&&(r=r.__z)&&(i=nn(r,o=[]))&&
(r==e.__e&&o.some(ce),ce(i),ce(r)),ce(e.__e)),e.__e=e.__c=e.__=null}function Ki(e,n,t){return this.constructor(e,t)}function Lt(e,n){var t,r,i,o;N.__&&N.__(e,n),
n.nodeType==9&&(n=n.documentElement),r=(t=e&&32&e.__u)?null:n.__k,n.__k=Je(k,{children:[e]}),i=[],o=[],zn(n,n.__k,r||rn,rn,n.namespaceURI,r?null:n.firstChild?Rt.
call(n.childNodes):null,i,r?r.__e:n.firstChild,t,o),At(i,n.__k,o),n.__k.props.children=null}N={__e:function(e,n,t,r){for(var i,o,a;n=n.__;)if((i=n.__c)&&(n=i.__v)&&!(1&i.__g)){i.__g|=4;try{if((a=(o=i.constructor)&&o.getDerivedStateFromError)&&i.setState(
o.getDerivedStateFromError(e)),i.componentDidCatch&&(i.componentDidCatch(e,r||{}),a=1),a&&8&i.__g)return void(i.__g|=2)}catch(s){e=s}}throw tn=0,e}},vt=0,Pi=function(e){
return e!=null&&e.constructor===Oe},en.prototype.setState=function(e,n){var t=this.__s;t&&t!=this.state||(t=this.__s=fe({},this.state)),typeof e=="function"&&(e=
e(fe({},t),this.props)),e&&(fe(t,e),this.__v&&(n&&this.__k.push(n),xt(this)))},en.prototype.forceUpdate=function(e){this.__v&&(this.__g|=4,e&&this.__h.push(e),xt(
this))},en.prototype.render=k,ae=[],tn=0,Mt=function(e,n){return e.__v.__b-n.__v.__b},Ze=Symbol(),kt=/(PointerCapture)$|Capture$/i,Kn=0,Hn={},Oi=0;var Ht,U,Et,Un=Object.is,an=0,Kt=[],sn=[],P=N,Pt=P.__r,Ot=P.diffed,It=P.__c,Dt=P.unmount;function un(e){var n=Ht++;P.__h&&P.__h(U,n,an||e),an=0;var t=U.__H||(U.
__H={__:[],__h:[]});return t.__[n]||(t.__[n]={})}function D(e){return an=1,zi(Wt,e)}function zi(e,n,t){var r,i=un(2);return i.t=e,i.__c||(i.__=[t?t(n):Wt(void 0,
n),function(o){var a=(i.__N||i.__)[0],s=i.t(a,o);Un(a,s)||(i.__N=[s,i.__[1]],i.__c.setState({}))}],i.__c=U,U.__f||(U.__f=!0,U.shouldComponentUpdate=(r=U.shouldComponentUpdate,
function(o,a,s){var l=this.__H;if(!l)return!0;var c=!1,f=this.props!=o;if(l.__.some(function(d){d.__N&&(c=!0,Un(d.__[0],d.__N[0])||(f=!0))}),r){var h=r.call(this,
o,a,s);return c?h||f:h}return!c||f}))),i.__}function ln(e,n){var t=un(3);!P.__s&&Vn(t.__H,n)&&(t.__P=!0,t.__=e,t.u=n,U.__H.__h.push(t))}function j(e,n){var t=un(
4);!P.__s&&Vn(t.__H,n)&&(t.__P=!1,t.__=e,t.u=n,U.__h.push(t))}function X(e){return an=5,q(function(){return{current:e}},[])}function q(e,n){var t=un(7);return Vn(t.__H,n)&&(t.__=e(),t.__H=n),t.__}function zt(e){for(var n,t=[],r=function(){try{Ie(n)}catch(i){e?P.__e(i,{__:(n=n.__P)&&n.__v}):(n.__c=function(){throw i},t.push(n))}};n=sn.shift();)r();sn=t}function Wi(){
var e;do for(zt(1);e=Kt.shift();){var n=e.__H;if(e.__P&&n)try{n.__h.some(Ie),n.__h.some(jn),n.__h=[]}catch(t){n.__h=[],P.__e(t,e.__v)}}while(sn.length)}P.__k=zt,
P.__r=function(e){Pt&&Pt(e);var n=e.__c,t=n.__H;t&&(U==n?n.__h=[]:(t.__h.some(Ie),t.__h.some(jn)),t.__h=[],t.__.some(function(r){r.__N&&(r.__=r.__N),r.u=r.__N=void 0})),
U=n,Ht=0},P.diffed=function(e){Ot&&Ot(e);var n=e.__c;n&&n.__H&&(n.__H.__h.length&&Ft(Kt.push(n)),n.__H.__.some(function(t){t.u&&(t.__H=t.u)})),U=null},P.__c=function(e,n){
n.some(function(t){try{t.__h.some(Ie),t.__h=t.__h.filter(function(r){return!r.__||jn(r)})}catch(r){t.__h=[function(){throw r}]}}),It&&It(e,n)},P.unmount=function(e){
Dt&&Dt(e);var n,t,r=e.__c;r&&r.__H&&(r.__H.__.some(function(i){try{if(i.__P&&i.__c){if(t===void 0){for(t=e.__;t&&(!t.__c||!t.__c.__P);)t=t.__;t=t&&t.__c}i.__P=t,
Ft(sn.push(i))}else Ie(i)}catch(o){n=o}}),r.__H=void 0,n&&P.__e(n,r.__v))};var qt=typeof requestAnimationFrame=="function";function Bi(e){var n=function(){clearTimeout(
t),qt&&cancelAnimationFrame(r),setTimeout(e)},t=setTimeout(n,35),r=qt&&requestAnimationFrame(n)}function Ft(e){e!=1&&Et==P.requestAnimationFrame||((Et=P.requestAnimationFrame)||
Bi)(Wi)}function Ie(e){var n=e.__c;typeof n=="function"&&(e.__c=void 0,n())}function jn(e){e.__c=e.__()}function Vn(e,n){return!e||e.length!=n.length||n.some(function(t,r){
return!Un(t,e[r])})}function Wt(e,n){return typeof n=="function"?n(e):n}function Bt(e){return JSON.parse(document.getElementById(e)?.textContent??"null")}var v=Bt("data"),De=[...v.processes.keys()].sort((e,n)=>v.processes[e].localeCompare(
v.processes[n],"en",{numeric:!0}));function Ut(e){return Bt(`detail-${e}`)}var Xn=["ns","\xB5s","ms","s"];function jt(e,n){return Math.max(0,Math.min(n.length-1,Math.floor(Math.log10(Math.abs(e)||1)/3)))}function Vt(e,n){let t=jt(e,n);
return`${Number((e/1e3**t).toPrecision(3))} ${n[t]}`.trim()}function F(e){return Vt(e,Xn)}function H(e){return e>0?F(e):"n/a"}function qe(e){return`${e<0?"-":"+"}${F(
Math.abs(e))}`}function Fe(e,n){let t=jt(e,Xn),r=Math.max(0,Math.min(9,Math.ceil(3*t-Math.log10(n))));return`${(e/1e3**t).toFixed(r)} ${Xn[t]}`}function te(e,n){
return Vt(e,["","K","M","G","T","P"].map(t=>t+n))}function K(e){return`${(100*e).toFixed(Math.abs(e)<.0995?1:0)}%`}var Ui=new Intl.NumberFormat("en-US");function $(e){
return Ui.format(e)}function cn(e){return`0x${e.toString(16).padStart(4,"0")}`}function Xt(){let[,e="",n,t="",r=""]=/^#([a-z]*)(?:-(\d+))?(?:\/([a-z]+)-(.*))?$/.exec(location.hash)??[];return{page:e,number:n?Number(n):null,part:t,value:new URLSearchParams(
`v=${r}`).get("v")??""}}function Gt(){let[e,n]=D(Xt);return ln(()=>{let t=()=>n(Xt()),r=i=>{i.target.closest("a")?.getAttribute("href")===location.hash&&t()};return addEventListener(
"hashchange",t),addEventListener("click",r),()=>{removeEventListener("hashchange",t),removeEventListener("click",r)}},[]),e}var C={kernel:e=>`#kernel-${e}`,sourceLine:(e,n)=>`\
#kernel-${e}/line-${encodeURIComponent(n)}`,instruction:(e,n)=>`#kernel-${e}/at-${n}`,line:e=>`#line-${e}`,rank:e=>`#rank-${e}`,diffRow:e=>`#diff-${e}`,timeline:(e,n)=>`\
#timeline/${e}-${n}`};var ji=Symbol.for("pv"),Vi=0;function u(e,n,t,r,i,o){n||(n={});var a,s,l=n;if("ref"in l&&typeof e!="function")for(s in l={},n)s=="ref"?a=n[s]:l[s]=n[s];var c={type:e,props:l,key:t,ref:a,__k:null,
__:null,__b:0,__e:null,__c:null,constructor:ji,__v:--Vi,__i:-1,__u:0};return(i||o)&&(c.__source=i,c.__self=o),N.vnode&&N.vnode(c),c}function A({title:e,children:n}){return u("section",{"aria-label":e,children:[u("h2",{children:e}),n]})}function G({texts:e,tone:n="soft"}){return u(k,{children:e.
map(t=>u("p",{class:n,children:t}))})}function me({share:e}){return u("span",{class:"bar",children:u("i",{style:{width:`${Math.min(100,100*e)}%`}})})}function fn({
shares:e}){return u("div",{class:"bars",children:e.toSorted((n,t)=>t[1]-n[1]).map(([n,t])=>u(k,{children:[u("span",{children:n.replace(/^the /,"")}),u(me,{share:t}),
u("span",{class:"number",children:K(t)})]}))})}function z({heads:e,rows:n}){let t=r=>e[r].startsWith("#")?"number":"words";return u("table",{children:[u("thead",
{children:u("tr",{children:e.map((r,i)=>u("th",{class:t(i),children:r.replace(/^#/,"")}))})}),u("tbody",{children:n.map(r=>u("tr",{children:r.map((i,o)=>u("td",
{class:t(o),children:i}))}))})]})}function hn(e){return e.endsWith("-roof")}function xe({rule:e}){return u("span",{class:`tag ${hn(e)?"INF":"OPT"}`,children:e})}
function we({kind:e}){return u("a",{href:C.kernel(e),children:v.kinds[e].name})}function V({line:e}){return e<0?u(k,{children:"an unknown line"}):u("a",{href:C.
line(e),children:v.lines[e].place})}function re({process:e}){return u("a",{href:C.rank(e),children:v.processes[e]})}function se({thing:e,number:n,total:t}){let r=t>
0?`This report has the numbers 0 to ${t-1}.`:"This report has none.";return u("section",{children:u("p",{class:"WRN",role:"alert",children:["There is no such ",
e," as ",n,". ",r]})})}function ve(e,n){let t=X(null);return j(()=>{n&&(t.current?.scrollIntoView({block:"start"}),t.current?.focus({preventScroll:!0}))},[e,n]),
t}function mn(e){let n=e?.closest(".scroll");if(!e||!n)return;let t=n.querySelector("thead")?.offsetHeight??0,r=e.offsetTop+e.offsetHeight-n.clientHeight;n.scrollTop=
Math.min(e.offsetTop-t,Math.max(n.scrollTop,r))}function Gn(e){return e.isReal?e.difference>0?"slower":"faster":"soft"}function Xi({row:e,route:n,isTarget:t}){let r=ve(n,t),{match:i}=e,[o,a,s,l]=e.cells,c=i&&
i.oldShape!==e.shape?`${i.oldShape} -> ${e.shape}`:e.shape;return u("section",{ref:r,tabIndex:-1,children:[u("h2",{class:"name",children:e.name}),u("p",{class:"\
soft",children:[c," \xB7 launches: ",o," \xB7 each: ",a||"none"," -> ",s||"none",i&&` \xB7 matched by ${i.by}`]}),u("p",{class:`verdict ${Gn(e)}`,children:[qe(e.
difference),": ",l]}),i?.before&&u("p",{children:["Before: ",i.before]}),i?.after&&u("p",{children:["After: ",i.after]}),u("div",{class:"tools",children:[i?.gone.
map(f=>u("span",{class:`tag ${hn(f)?"slower":"faster"}`,children:["gone: ",f]})),i?.added.map(f=>u("span",{class:`tag ${hn(f)?"faster":"slower"}`,children:["new\
: ",f]}))]}),i&&i.metrics.length>0&&u(z,{heads:["Metric","Unit","#Old","#New"],rows:i.metrics})]})}function Yt({diff:e,route:n}){let[r,i]=D(200),o=n.page==="dif\
f"?n.number:null,a=new Set([...e.rows.keys()].filter(l=>e.rows[l].match?.deservesDetails).slice(0,20));o!==null&&o<e.rows.length&&a.add(o);let s=e.rows.slice(0,
r).map((l,c)=>{let[f,h,d,m]=l.cells;return[u("span",{class:Gn(l),children:qe(l.difference)}),u(k,{children:[u("a",{href:C.diffRow(c),children:l.label}),u("div",
{class:"soft",children:l.shape})]}),f,h,d,u("span",{class:Gn(l),children:m})]});return u(k,{children:[e.answer.length>0&&u(A,{title:"Total",children:e.answer.map(
(l,c)=>u("p",{class:c===0?"verdict":"",children:l}))}),o!==null&&o>=e.rows.length&&u(se,{thing:"row",number:o,total:e.rows.length}),u(A,{title:"Kernels",children:[
e.matchesNothing&&u("p",{class:"WRN",children:"No kernel matches. Pair them with --pair OLD=NEW."}),u(z,{heads:["#Change","Kernel","#Launches","#Old, each","#Ne\
w, each","Result"],rows:s}),s.length<e.rows.length&&u("button",{type:"button",onClick:()=>i(4*r),children:["Show more of the ",$(e.rows.length)]})]}),[...a].map(
l=>u(Xi,{row:e.rows[l],route:n,isTarget:l===o},l))]})}function Qt({x:e,tail:n,tip:t}){let r=6*Math.sign(n-t);return u("path",{class:"line",d:`M${e} ${n}V${t}m-5 ${r}l5 ${-r}l5 ${r}`})}function Zt({figures:e}){let n=[
[1,"Kernel",""],[107,"L1 and shared",`hit rate ${e.l1_hit}, busy ${e.l1_busy}`],[175,"L2",`hit rate ${e.l2_hit}, busy ${e.l2_busy}`],[243,"DRAM",`busy ${e.dram_busy}`]],
t=[[48,`read ${e.l1_read}`,`written ${e.l1_write}`],[64,`global: ${e.global_loads}`,`global: ${e.global_stores}`],[80,`local: ${e.local_loads}`,`local: ${e.local_stores}`],
[96,`shared: ${e.shared_loads}`,`shared: ${e.shared_stores}`],[160,`read ${e.l2_read}`,`written ${e.l2_write}`],[228,`read ${e.dram_read}`,`written ${e.dram_write}`]];
return u("svg",{viewBox:"0 0 460 275",role:"group","aria-label":"Memory hierarchy",children:[n.map(([r,i,o],a)=>u(k,{children:[u("rect",{class:"box",x:1,y:r,width:458,
height:30,rx:6}),u("text",{class:"strong",x:12,y:r+19,children:i}),u("text",{x:448,y:r+19,"text-anchor":"end",children:o}),a>0&&u(Qt,{x:20,tail:r-4,tip:n[a-1][0]+
34}),a>0&&u(Qt,{x:240,tail:n[a-1][0]+34,tip:r-4})]})),t.map(([r,i,o])=>u(k,{children:[u("text",{x:32,y:r,children:i}),u("text",{x:252,y:r,children:o})]}))]})}function He(e,n){return e==null||n==null?NaN:e<n?-1:e>n?1:e>=n?0:NaN}function Gi(e,n){return e==null||n==null?NaN:n<e?-1:n>e?1:n>=e?0:NaN}function Jt(e){let n,t,
r;e.length!==2?(n=He,t=(s,l)=>He(e(s),l),r=(s,l)=>e(s)-l):(n=e===He||e===Gi?e:Yi,t=e,r=e);function i(s,l,c=0,f=s.length){if(c<f){if(n(l,l)!==0)return f;do{let h=c+
f>>>1;t(s[h],l)<0?c=h+1:f=h}while(c<f)}return c}function o(s,l,c=0,f=s.length){if(c<f){if(n(l,l)!==0)return f;do{let h=c+f>>>1;t(s[h],l)<=0?c=h+1:f=h}while(c<f)}
return c}function a(s,l,c=0,f=s.length){let h=i(s,l,c,f-1);return h>c&&r(s[h-1],l)>-r(s[h],l)?h-1:h}return{left:i,center:a,right:o}}function Yi(){return 0}function Qi(e){
return e===null?NaN:+e}var er=Jt(He),nr=er.right,Ss=er.left,Rs=Jt(Qi).center;var Cs=tr(rr),Ns=tr(Zi);function tr(e){return function(n,t,r=t){if(!((t=+t)>=0))throw new RangeError("invalid rx");if(!((r=+r)>=0))throw new RangeError("invalid\
 ry");let{data:i,width:o,height:a}=n;if(!((o=Math.floor(o))>=0))throw new RangeError("invalid width");if(!((a=Math.floor(a!==void 0?a:i.length/o))>=0))throw new RangeError(
"invalid height");if(!o||!a||!t&&!r)return n;let s=t&&e(t),l=r&&e(r),c=i.slice();return s&&l?(Me(s,c,i,o,a),Me(s,i,c,o,a),Me(s,c,i,o,a),ke(l,i,c,o,a),ke(l,c,i,o,
a),ke(l,i,c,o,a)):s?(Me(s,i,c,o,a),Me(s,c,i,o,a),Me(s,i,c,o,a)):l&&(ke(l,i,c,o,a),ke(l,c,i,o,a),ke(l,i,c,o,a)),n}}function Me(e,n,t,r,i){for(let o=0,a=r*i;o<a;)
e(n,t,o,o+=r,1)}function ke(e,n,t,r,i){for(let o=0,a=r*i;o<r;++o)e(n,t,o,o+a,r)}function Zi(e){let n=rr(e);return(t,r,i,o,a)=>{i<<=2,o<<=2,a<<=2,n(t,r,i+0,o+0,a),
n(t,r,i+1,o+1,a),n(t,r,i+2,o+2,a),n(t,r,i+3,o+3,a)}}function rr(e){let n=Math.floor(e);if(n===e)return Ji(e);let t=e-n,r=2*e+1;return(i,o,a,s,l)=>{if(!((s-=l)>=
a))return;let c=n*o[a],f=l*n,h=f+l;for(let d=a,m=a+f;d<m;d+=l)c+=o[Math.min(s,d)];for(let d=a,m=s;d<=m;d+=l)c+=o[Math.min(s,d+f)],i[d]=(c+t*(o[Math.max(a,d-h)]+
o[Math.min(s,d+h)]))/r,c-=o[Math.max(a,d-f)]}}function Ji(e){let n=2*e+1;return(t,r,i,o,a)=>{if(!((o-=a)>=i))return;let s=e*r[i],l=a*e;for(let c=i,f=i+l;c<f;c+=
a)s+=r[Math.min(o,c)];for(let c=i,f=o;c<=f;c+=a)s+=r[Math.min(o,c+l)],t[c]=s/n,s-=r[Math.max(i,c-l)]}}var eo=Array.prototype,$s=eo.slice;var no=Math.sqrt(50),to=Math.sqrt(10),ro=Math.sqrt(2);function dn(e,n,t){let r=(n-e)/Math.max(0,t),i=Math.floor(Math.log10(r)),o=r/Math.pow(10,i),a=o>=no?10:o>=
to?5:o>=ro?2:1,s,l,c;return i<0?(c=Math.pow(10,-i)/a,s=Math.round(e*c),l=Math.round(n*c),s/c<e&&++s,l/c>n&&--l,c=-c):(c=Math.pow(10,i)*a,s=Math.round(e/c),l=Math.
round(n/c),s*c<e&&++s,l*c>n&&--l),l<s&&.5<=t&&t<2?dn(e,n,t*2):[s,l,c]}function gn(e,n,t){if(n=+n,e=+e,t=+t,!(t>0))return[];if(e===n)return[e];let r=n<e,[i,o,a]=r?
dn(n,e,t):dn(e,n,t);if(!(o>=i))return[];let s=o-i+1,l=new Array(s);if(r)if(a<0)for(let c=0;c<s;++c)l[c]=(o-c)/-a;else for(let c=0;c<s;++c)l[c]=(o-c)*a;else if(a<
0)for(let c=0;c<s;++c)l[c]=(i+c)/-a;else for(let c=0;c<s;++c)l[c]=(i+c)*a;return l}function pn(e,n,t){return n=+n,e=+e,t=+t,dn(e,n,t)[2]}function ir(e,n,t){n=+n,
e=+e,t=+t;let r=n<e,i=r?pn(n,e,t):pn(e,n,t);return(r?-1:1)*(i<0?1/-i:i)}var Ts=io(Math.random);function io(e){return function(t,r=0,i=t.length){let o=i-(r=+r);for(;o;){let a=e()*o--|0,s=t[o+r];t[o+r]=t[a+r],t[a+r]=s}return t}}function Ne(e,n,t){e.prototype=n.prototype=t,t.constructor=e}function We(e,n){var t=Object.create(e.prototype);for(var r in n)t[r]=n[r];return t}function ue(){}
var _e=.7,Ce=1/_e,Se="\\s*([+-]?\\d+)\\s*",Ke="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)\\s*",J="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)%\\s*",oo=/^#([0-9a-f]{3,8})$/,
ao=new RegExp(`^rgb\\(${Se},${Se},${Se}\\)$`),so=new RegExp(`^rgb\\(${J},${J},${J}\\)$`),uo=new RegExp(`^rgba\\(${Se},${Se},${Se},${Ke}\\)$`),lo=new RegExp(`^rg\
ba\\(${J},${J},${J},${Ke}\\)$`),co=new RegExp(`^hsl\\(${Ke},${J},${J}\\)$`),fo=new RegExp(`^hsla\\(${Ke},${J},${J},${Ke}\\)$`),or={aliceblue:15792383,antiquewhite:16444375,
aqua:65535,aquamarine:8388564,azure:15794175,beige:16119260,bisque:16770244,black:0,blanchedalmond:16772045,blue:255,blueviolet:9055202,brown:10824234,burlywood:14596231,
cadetblue:6266528,chartreuse:8388352,chocolate:13789470,coral:16744272,cornflowerblue:6591981,cornsilk:16775388,crimson:14423100,cyan:65535,darkblue:139,darkcyan:35723,
darkgoldenrod:12092939,darkgray:11119017,darkgreen:25600,darkgrey:11119017,darkkhaki:12433259,darkmagenta:9109643,darkolivegreen:5597999,darkorange:16747520,darkorchid:10040012,
darkred:9109504,darksalmon:15308410,darkseagreen:9419919,darkslateblue:4734347,darkslategray:3100495,darkslategrey:3100495,darkturquoise:52945,darkviolet:9699539,
deeppink:16716947,deepskyblue:49151,dimgray:6908265,dimgrey:6908265,dodgerblue:2003199,firebrick:11674146,floralwhite:16775920,forestgreen:2263842,fuchsia:16711935,
gainsboro:14474460,ghostwhite:16316671,gold:16766720,goldenrod:14329120,gray:8421504,green:32768,greenyellow:11403055,grey:8421504,honeydew:15794160,hotpink:16738740,
indianred:13458524,indigo:4915330,ivory:16777200,khaki:15787660,lavender:15132410,lavenderblush:16773365,lawngreen:8190976,lemonchiffon:16775885,lightblue:11393254,
lightcoral:15761536,lightcyan:14745599,lightgoldenrodyellow:16448210,lightgray:13882323,lightgreen:9498256,lightgrey:13882323,lightpink:16758465,lightsalmon:16752762,
lightseagreen:2142890,lightskyblue:8900346,lightslategray:7833753,lightslategrey:7833753,lightsteelblue:11584734,lightyellow:16777184,lime:65280,limegreen:3329330,
linen:16445670,magenta:16711935,maroon:8388608,mediumaquamarine:6737322,mediumblue:205,mediumorchid:12211667,mediumpurple:9662683,mediumseagreen:3978097,mediumslateblue:8087790,
mediumspringgreen:64154,mediumturquoise:4772300,mediumvioletred:13047173,midnightblue:1644912,mintcream:16121850,mistyrose:16770273,moccasin:16770229,navajowhite:16768685,
navy:128,oldlace:16643558,olive:8421376,olivedrab:7048739,orange:16753920,orangered:16729344,orchid:14315734,palegoldenrod:15657130,palegreen:10025880,paleturquoise:11529966,
palevioletred:14381203,papayawhip:16773077,peachpuff:16767673,peru:13468991,pink:16761035,plum:14524637,powderblue:11591910,purple:8388736,rebeccapurple:6697881,
red:16711680,rosybrown:12357519,royalblue:4286945,saddlebrown:9127187,salmon:16416882,sandybrown:16032864,seagreen:3050327,seashell:16774638,sienna:10506797,silver:12632256,
skyblue:8900331,slateblue:6970061,slategray:7372944,slategrey:7372944,snow:16775930,springgreen:65407,steelblue:4620980,tan:13808780,teal:32896,thistle:14204888,
tomato:16737095,turquoise:4251856,violet:15631086,wheat:16113331,white:16777215,whitesmoke:16119285,yellow:16776960,yellowgreen:10145074};Ne(ue,$e,{copy(e){return Object.
assign(new this.constructor,this,e)},displayable(){return this.rgb().displayable()},hex:ar,formatHex:ar,formatHex8:ho,formatHsl:mo,formatRgb:sr,toString:sr});function ar(){
return this.rgb().formatHex()}function ho(){return this.rgb().formatHex8()}function mo(){return gr(this).formatHsl()}function sr(){return this.rgb().formatRgb()}
function $e(e){var n,t;return e=(e+"").trim().toLowerCase(),(n=oo.exec(e))?(t=n[1].length,n=parseInt(n[1],16),t===6?ur(n):t===3?new O(n>>8&15|n>>4&240,n>>4&15|n&
240,(n&15)<<4|n&15,1):t===8?_n(n>>24&255,n>>16&255,n>>8&255,(n&255)/255):t===4?_n(n>>12&15|n>>8&240,n>>8&15|n>>4&240,n>>4&15|n&240,((n&15)<<4|n&15)/255):null):(n=
ao.exec(e))?new O(n[1],n[2],n[3],1):(n=so.exec(e))?new O(n[1]*255/100,n[2]*255/100,n[3]*255/100,1):(n=uo.exec(e))?_n(n[1],n[2],n[3],n[4]):(n=lo.exec(e))?_n(n[1]*
255/100,n[2]*255/100,n[3]*255/100,n[4]):(n=co.exec(e))?fr(n[1],n[2]/100,n[3]/100,1):(n=fo.exec(e))?fr(n[1],n[2]/100,n[3]/100,n[4]):or.hasOwnProperty(e)?ur(or[e]):
e==="transparent"?new O(NaN,NaN,NaN,0):null}function ur(e){return new O(e>>16&255,e>>8&255,e&255,1)}function _n(e,n,t,r){return r<=0&&(e=n=t=NaN),new O(e,n,t,r)}
function nt(e){return e instanceof ue||(e=$e(e)),e?(e=e.rgb(),new O(e.r,e.g,e.b,e.opacity)):new O}function Be(e,n,t,r){return arguments.length===1?nt(e):new O(e,
n,t,r??1)}function O(e,n,t,r){this.r=+e,this.g=+n,this.b=+t,this.opacity=+r}Ne(O,Be,We(ue,{brighter(e){return e=e==null?Ce:Math.pow(Ce,e),new O(this.r*e,this.g*
e,this.b*e,this.opacity)},darker(e){return e=e==null?_e:Math.pow(_e,e),new O(this.r*e,this.g*e,this.b*e,this.opacity)},rgb(){return this},clamp(){return new O(pe(
this.r),pe(this.g),pe(this.b),bn(this.opacity))},displayable(){return-.5<=this.r&&this.r<255.5&&-.5<=this.g&&this.g<255.5&&-.5<=this.b&&this.b<255.5&&0<=this.opacity&&
this.opacity<=1},hex:lr,formatHex:lr,formatHex8:po,formatRgb:cr,toString:cr}));function lr(){return`#${de(this.r)}${de(this.g)}${de(this.b)}`}function po(){return`\
#${de(this.r)}${de(this.g)}${de(this.b)}${de((isNaN(this.opacity)?1:this.opacity)*255)}`}function cr(){let e=bn(this.opacity);return`${e===1?"rgb(":"rgba("}${pe(
this.r)}, ${pe(this.g)}, ${pe(this.b)}${e===1?")":`, ${e})`}`}function bn(e){return isNaN(e)?1:Math.max(0,Math.min(1,e))}function pe(e){return Math.max(0,Math.min(
255,Math.round(e)||0))}function de(e){return e=pe(e),(e<16?"0":"")+e.toString(16)}function fr(e,n,t,r){return r<=0?e=n=t=NaN:t<=0||t>=1?e=n=NaN:n<=0&&(e=NaN),new Y(
e,n,t,r)}function gr(e){if(e instanceof Y)return new Y(e.h,e.s,e.l,e.opacity);if(e instanceof ue||(e=$e(e)),!e)return new Y;if(e instanceof Y)return e;e=e.rgb();
var n=e.r/255,t=e.g/255,r=e.b/255,i=Math.min(n,t,r),o=Math.max(n,t,r),a=NaN,s=o-i,l=(o+i)/2;return s?(n===o?a=(t-r)/s+(t<r)*6:t===o?a=(r-n)/s+2:a=(n-t)/s+4,s/=l<
.5?o+i:2-o-i,a*=60):s=l>0&&l<1?0:a,new Y(a,s,l,e.opacity)}function wn(e,n,t,r){return arguments.length===1?gr(e):new Y(e,n,t,r??1)}function Y(e,n,t,r){this.h=+e,
this.s=+n,this.l=+t,this.opacity=+r}Ne(Y,wn,We(ue,{brighter(e){return e=e==null?Ce:Math.pow(Ce,e),new Y(this.h,this.s,this.l*e,this.opacity)},darker(e){return e=
e==null?_e:Math.pow(_e,e),new Y(this.h,this.s,this.l*e,this.opacity)},rgb(){var e=this.h%360+(this.h<0)*360,n=isNaN(e)||isNaN(this.s)?0:this.s,t=this.l,r=t+(t<.5?
t:1-t)*n,i=2*t-r;return new O(Yn(e>=240?e-240:e+120,i,r),Yn(e,i,r),Yn(e<120?e+240:e-120,i,r),this.opacity)},clamp(){return new Y(hr(this.h),yn(this.s),yn(this.l),
bn(this.opacity))},displayable(){return(0<=this.s&&this.s<=1||isNaN(this.s))&&0<=this.l&&this.l<=1&&0<=this.opacity&&this.opacity<=1},formatHsl(){let e=bn(this.
opacity);return`${e===1?"hsl(":"hsla("}${hr(this.h)}, ${yn(this.s)*100}%, ${yn(this.l)*100}%${e===1?")":`, ${e})`}`}}));function hr(e){return e=(e||0)%360,e<0?e+
360:e}function yn(e){return Math.max(0,Math.min(1,e||0))}function Yn(e,n,t){return(e<60?n+(t-n)*e/60:e<180?t:e<240?n+(t-n)*(240-e)/60:n)*255}var _r=Math.PI/180,
yr=180/Math.PI,xn=18,br=.96422,xr=1,wr=.82521,vr=4/29,Re=6/29,Mr=3*Re*Re,go=Re*Re*Re;function kr(e){if(e instanceof ee)return new ee(e.l,e.a,e.b,e.opacity);if(e instanceof
ie)return Rr(e);e instanceof O||(e=nt(e));var n=et(e.r),t=et(e.g),r=et(e.b),i=Qn((.2225045*n+.7168786*t+.0606169*r)/xr),o,a;return n===t&&t===r?o=a=i:(o=Qn((.4360747*
n+.3850649*t+.1430804*r)/br),a=Qn((.0139322*n+.0971045*t+.7141733*r)/wr)),new ee(116*i-16,500*(o-i),200*(i-a),e.opacity)}function Sr(e,n,t,r){return arguments.length===1?kr(e):new ee(e,n,t,r??1)}function ee(e,n,t,r){this.l=+e,this.a=+n,this.b=+t,this.opacity=+r}Ne(ee,Sr,We(ue,{brighter(e){
return new ee(this.l+xn*(e??1),this.a,this.b,this.opacity)},darker(e){return new ee(this.l-xn*(e??1),this.a,this.b,this.opacity)},rgb(){var e=(this.l+16)/116,n=isNaN(
this.a)?e:e+this.a/500,t=isNaN(this.b)?e:e-this.b/200;return n=br*Zn(n),e=xr*Zn(e),t=wr*Zn(t),new O(Jn(3.1338561*n-1.6168667*e-.4906146*t),Jn(-.9787684*n+1.9161415*
e+.033454*t),Jn(.0719453*n-.2289914*e+1.4052427*t),this.opacity)}}));function Qn(e){return e>go?Math.pow(e,1/3):e/Mr+vr}function Zn(e){return e>Re?e*e*e:Mr*(e-vr)}
function Jn(e){return 255*(e<=.0031308?12.92*e:1.055*Math.pow(e,1/2.4)-.055)}function et(e){return(e/=255)<=.04045?e/12.92:Math.pow((e+.055)/1.055,2.4)}function _o(e){
if(e instanceof ie)return new ie(e.h,e.c,e.l,e.opacity);if(e instanceof ee||(e=kr(e)),e.a===0&&e.b===0)return new ie(NaN,0<e.l&&e.l<100?0:NaN,e.l,e.opacity);var n=Math.
atan2(e.b,e.a)*yr;return new ie(n<0?n+360:n,Math.sqrt(e.a*e.a+e.b*e.b),e.l,e.opacity)}function vn(e,n,t,r){return arguments.length===1?_o(e):new ie(e,n,t,r??1)}function ie(e,n,t,r){this.h=+e,this.c=+n,this.l=+t,this.opacity=+r}function Rr(e){if(isNaN(
e.h))return new ee(e.l,0,0,e.opacity);var n=e.h*_r;return new ee(e.l,Math.cos(n)*e.c,Math.sin(n)*e.c,e.opacity)}Ne(ie,vn,We(ue,{brighter(e){return new ie(this.h,
this.c,this.l+xn*(e??1),this.opacity)},darker(e){return new ie(this.h,this.c,this.l-xn*(e??1),this.opacity)},rgb(){return Rr(this).rgb()}}));var Cr=-.14861,tt=1.78277,
rt=-.29227,Mn=-.90649,ze=1.97294,mr=ze*Mn,dr=ze*tt,pr=tt*rt-Mn*Cr;function yo(e){if(e instanceof ge)return new ge(e.h,e.s,e.l,e.opacity);e instanceof O||(e=nt(e));
var n=e.r/255,t=e.g/255,r=e.b/255,i=(pr*r+mr*n-dr*t)/(pr+mr-dr),o=r-i,a=(ze*(t-i)-rt*o)/Mn,s=Math.sqrt(a*a+o*o)/(ze*i*(1-i)),l=s?Math.atan2(a,o)*yr-120:NaN;return new ge(
l<0?l+360:l,s,i,e.opacity)}function kn(e,n,t,r){return arguments.length===1?yo(e):new ge(e,n,t,r??1)}function ge(e,n,t,r){this.h=+e,this.s=+n,this.l=+t,this.opacity=
+r}Ne(ge,kn,We(ue,{brighter(e){return e=e==null?Ce:Math.pow(Ce,e),new ge(this.h,this.s,this.l*e,this.opacity)},darker(e){return e=e==null?_e:Math.pow(_e,e),new ge(
this.h,this.s,this.l*e,this.opacity)},rgb(){var e=isNaN(this.h)?0:(this.h+120)*_r,n=+this.l,t=isNaN(this.s)?0:this.s*n*(1-n),r=Math.cos(e),i=Math.sin(e);return new O(
255*(n+t*(Cr*r+tt*i)),255*(n+t*(rt*r+Mn*i)),255*(n+t*(ze*r)),this.opacity)}}));function Ar(e,n,t,r,i){var o=e*e,a=o*e;return((1-3*e+3*o-a)*n+(4-6*o+3*a)*t+(1+3*e+3*o-3*a)*r+a*i)/6}function bo(e){var n=e.length-1;return function(t){var r=t<=
0?t=0:t>=1?(t=1,n-1):Math.floor(t*n),i=e[r],o=e[r+1],a=r>0?e[r-1]:2*i-o,s=r<n-1?e[r+2]:2*o-i;return Ar((t-r/n)*n,a,i,o,s)}}function xo(e){var n=e.length;return function(t){
var r=Math.floor(((t%=1)<0?++t:t)*n),i=e[(r+n-1)%n],o=e[r%n],a=e[(r+1)%n],s=e[(r+2)%n];return Ar((t-r/n)*n,i,o,a,s)}}var Rn=e=>()=>e;function Lr(e,n){return function(t){
return e+t*n}}function wo(e,n,t){return e=Math.pow(e,t),n=Math.pow(n,t)-e,t=1/t,function(r){return Math.pow(e+r*n,t)}}function st(e,n){var t=n-e;return t?Lr(e,t>
180||t<-180?t-360*Math.round(t/360):t):Rn(isNaN(e)?n:e)}function vo(e){return(e=+e)==1?W:function(n,t){return t-n?wo(n,t,e):Rn(isNaN(n)?t:n)}}function W(e,n){var t=n-
e;return t?Lr(e,t):Rn(isNaN(e)?n:e)}var Nr=(function e(n){var t=vo(n);function r(i,o){var a=t((i=Be(i)).r,(o=Be(o)).r),s=t(i.g,o.g),l=t(i.b,o.b),c=W(i.opacity,o.
opacity);return function(f){return i.r=a(f),i.g=s(f),i.b=l(f),i.opacity=c(f),i+""}}return r.gamma=e,r})(1);function Er(e){return function(n){var t=n.length,r=new Array(
t),i=new Array(t),o=new Array(t),a,s;for(a=0;a<t;++a)s=Be(n[a]),r[a]=s.r||0,i[a]=s.g||0,o[a]=s.b||0;return r=e(r),i=e(i),o=e(o),s.opacity=1,function(l){return s.
r=r(l),s.g=i(l),s.b=o(l),s+""}}}var Ps=Er(bo),Os=Er(xo);function Mo(e,n){n||(n=[]);var t=e?Math.min(n.length,e.length):0,r=n.slice(),i;return function(o){for(i=
0;i<t;++i)r[i]=e[i]*(1-o)+n[i]*o;return r}}function ko(e){return ArrayBuffer.isView(e)&&!(e instanceof DataView)}function So(e,n){var t=n?n.length:0,r=e?Math.min(t,e.length):0,i=new Array(r),o=new Array(t),a;for(a=0;a<r;++a)i[a]=Cn(e[a],n[a]);for(;a<t;++a)o[a]=n[a];return function(s){
for(a=0;a<r;++a)o[a]=i[a](s);return o}}function Ro(e,n){var t=new Date;return e=+e,n=+n,function(r){return t.setTime(e*(1-r)+n*r),t}}function Q(e,n){return e=+e,
n=+n,function(t){return e*(1-t)+n*t}}function Co(e,n){var t={},r={},i;(e===null||typeof e!="object")&&(e={}),(n===null||typeof n!="object")&&(n={});for(i in n)i in
e?t[i]=Cn(e[i],n[i]):r[i]=n[i];return function(o){for(i in t)r[i]=t[i](o);return r}}var ot=/[-+]?(?:\d+\.?\d*|\.?\d+)(?:[eE][-+]?\d+)?/g,it=new RegExp(ot.source,
"g");function No(e){return function(){return e}}function $o(e){return function(n){return e(n)+""}}function To(e,n){var t=ot.lastIndex=it.lastIndex=0,r,i,o,a=-1,
s=[],l=[];for(e=e+"",n=n+"";(r=ot.exec(e))&&(i=it.exec(n));)(o=i.index)>t&&(o=n.slice(t,o),s[a]?s[a]+=o:s[++a]=o),(r=r[0])===(i=i[0])?s[a]?s[a]+=i:s[++a]=i:(s[++a]=
null,l.push({i:a,x:Q(r,i)})),t=it.lastIndex;return t<n.length&&(o=n.slice(t),s[a]?s[a]+=o:s[++a]=o),s.length<2?l[0]?$o(l[0].x):No(n):(n=l.length,function(c){for(var f=0,
h;f<n;++f)s[(h=l[f]).i]=h.x(c);return s.join("")})}function Cn(e,n){var t=typeof n,r;return n==null||t==="boolean"?Rn(n):(t==="number"?Q:t==="string"?(r=$e(n))?
(n=r,Nr):To:n instanceof $e?Nr:n instanceof Date?Ro:ko(n)?Mo:Array.isArray(n)?So:typeof n.valueOf!="function"&&typeof n.toString!="function"||isNaN(n)?Co:Q)(e,n)}function Pr(e,n){return e=+e,n=+n,function(t){return Math.round(e*(1-t)+n*t)}}var $r=180/Math.PI,at={translateX:0,translateY:0,rotate:0,skewX:0,scaleX:1,scaleY:1};
function Or(e,n,t,r,i,o){var a,s,l;return(a=Math.sqrt(e*e+n*n))&&(e/=a,n/=a),(l=e*t+n*r)&&(t-=e*l,r-=n*l),(s=Math.sqrt(t*t+r*r))&&(t/=s,r/=s,l/=s),e*r<n*t&&(e=-e,
n=-n,l=-l,a=-a),{translateX:i,translateY:o,rotate:Math.atan2(n,e)*$r,skewX:Math.atan(l)*$r,scaleX:a,scaleY:s}}var Sn;function Ao(e){let n=new(typeof DOMMatrix==
"function"?DOMMatrix:WebKitCSSMatrix)(e+"");return n.isIdentity?at:Or(n.a,n.b,n.c,n.d,n.e,n.f)}function Lo(e){return e==null||(Sn||(Sn=document.createElementNS(
"http://www.w3.org/2000/svg","g")),Sn.setAttribute("transform",e),!(e=Sn.transform.baseVal.consolidate()))?at:(e=e.matrix,Or(e.a,e.b,e.c,e.d,e.e,e.f))}function Ir(e,n,t,r){
function i(c){return c.length?c.pop()+" ":""}function o(c,f,h,d,m,y){if(c!==h||f!==d){var w=m.push("translate(",null,n,null,t);y.push({i:w-4,x:Q(c,h)},{i:w-2,x:Q(
f,d)})}else(h||d)&&m.push("translate("+h+n+d+t)}function a(c,f,h,d){c!==f?(c-f>180?f+=360:f-c>180&&(c+=360),d.push({i:h.push(i(h)+"rotate(",null,r)-2,x:Q(c,f)})):
f&&h.push(i(h)+"rotate("+f+r)}function s(c,f,h,d){c!==f?d.push({i:h.push(i(h)+"skewX(",null,r)-2,x:Q(c,f)}):f&&h.push(i(h)+"skewX("+f+r)}function l(c,f,h,d,m,y){
if(c!==h||f!==d){var w=m.push(i(m)+"scale(",null,",",null,")");y.push({i:w-4,x:Q(c,h)},{i:w-2,x:Q(f,d)})}else(h!==1||d!==1)&&m.push(i(m)+"scale("+h+","+d+")")}return function(c,f){
var h=[],d=[];return c=e(c),f=e(f),o(c.translateX,c.translateY,f.translateX,f.translateY,h,d),a(c.rotate,f.rotate,h,d),s(c.skewX,f.skewX,h,d),l(c.scaleX,c.scaleY,
f.scaleX,f.scaleY,h,d),c=f=null,function(m){for(var y=-1,w=d.length,b;++y<w;)h[(b=d[y]).i]=b.x(m);return h.join("")}}}var Is=Ir(Ao,"px, ","px)","deg)"),Ds=Ir(Lo,
", ",")",")"),Eo=1e-12;function Tr(e){return((e=Math.exp(e))+1/e)/2}function Po(e){return((e=Math.exp(e))-1/e)/2}function Oo(e){return((e=Math.exp(2*e))-1)/(e+1)}
var qs=(function e(n,t,r){function i(o,a){var s=o[0],l=o[1],c=o[2],f=a[0],h=a[1],d=a[2],m=f-s,y=h-l,w=m*m+y*y,b,x;if(w<Eo)x=Math.log(d/c)/n,b=function(T){return[
s+T*m,l+T*y,c*Math.exp(n*T*x)]};else{var _=Math.sqrt(w),g=(d*d-c*c+r*w)/(2*c*t*_),p=(d*d-c*c-r*w)/(2*d*t*_),S=Math.log(Math.sqrt(g*g+1)-g),M=Math.log(Math.sqrt(
p*p+1)-p);x=(M-S)/n,b=function(T){var E=T*x,oe=Tr(S),B=c/(t*_)*(oe*Oo(n*E+S)-Po(S));return[s+B*m,l+B*y,c*oe/Tr(n*E+S)]}}return b.duration=Math.abs(x)*1e3*n/Math.
SQRT2,b}return i.rho=function(o){var a=Math.max(.001,+o),s=a*a,l=s*s;return e(a,s,l)},i})(Math.SQRT2,2,4);function Dr(e){return function(n,t){var r=e((n=wn(n)).
h,(t=wn(t)).h),i=W(n.s,t.s),o=W(n.l,t.l),a=W(n.opacity,t.opacity);return function(s){return n.h=r(s),n.s=i(s),n.l=o(s),n.opacity=a(s),n+""}}}var Fs=Dr(st),Hs=Dr(
W);function qr(e){return function(n,t){var r=e((n=vn(n)).h,(t=vn(t)).h),i=W(n.c,t.c),o=W(n.l,t.l),a=W(n.opacity,t.opacity);return function(s){return n.h=r(s),n.c=i(
s),n.l=o(s),n.opacity=a(s),n+""}}}var Ks=qr(st),zs=qr(W);function Fr(e){return(function n(t){t=+t;function r(i,o){var a=e((i=kn(i)).h,(o=kn(o)).h),s=W(i.s,o.s),
l=W(i.l,o.l),c=W(i.opacity,o.opacity);return function(f){return i.h=a(f),i.s=s(f),i.l=l(Math.pow(f,t)),i.opacity=c(f),i+""}}return r.gamma=n,r})(1)}var Ws=Fr(st),
Bs=Fr(W);function Io(e){return Math.abs(e=Math.round(e))>=1e21?e.toLocaleString("en").replace(/,/g,""):e.toString(10)}function $n(e,n){if(!isFinite(e)||e===0)return null;
var t=(e=n?e.toExponential(n-1):e.toExponential()).indexOf("e"),r=e.slice(0,t);return[r.length>1?r[0]+r.slice(2):r,+e.slice(t+1)]}function Te(e){return e=$n(Math.
abs(e)),e?e[1]:NaN}function Do(e,n){return function(t,r){for(var i=t.length,o=[],a=0,s=e[0],l=0;i>0&&s>0&&(l+s+1>r&&(s=Math.max(1,r-l)),o.push(t.substring(i-=s,
i+s)),!((l+=s+1)>r));)s=e[a=(a+1)%e.length];return o.reverse().join(n)}}function qo(e){return function(n){return n.replace(/[0-9]/g,function(t){return e[+t]})}}
var Fo=/^(?:(.)?([<>=^]))?([+\-( ])?([$#])?(0)?(\d+)?(,)?(\.\d+)?(~)?([a-z%])?$/i;function Ae(e){if(!(n=Fo.exec(e)))throw new Error("invalid format: "+e);var n;
return new ut({fill:n[1],align:n[2],sign:n[3],symbol:n[4],zero:n[5],width:n[6],comma:n[7],precision:n[8]&&n[8].slice(1),trim:n[9],type:n[10]})}Ae.prototype=ut.prototype;
function ut(e){this.fill=e.fill===void 0?" ":e.fill+"",this.align=e.align===void 0?">":e.align+"",this.sign=e.sign===void 0?"-":e.sign+"",this.symbol=e.symbol===
void 0?"":e.symbol+"",this.zero=!!e.zero,this.width=e.width===void 0?void 0:+e.width,this.comma=!!e.comma,this.precision=e.precision===void 0?void 0:+e.precision,
this.trim=!!e.trim,this.type=e.type===void 0?"":e.type+""}ut.prototype.toString=function(){return this.fill+this.align+this.sign+this.symbol+(this.zero?"0":"")+
(this.width===void 0?"":Math.max(1,this.width|0))+(this.comma?",":"")+(this.precision===void 0?"":"."+Math.max(0,this.precision|0))+(this.trim?"~":"")+this.type};
function Ho(e){e:for(var n=e.length,t=1,r=-1,i;t<n;++t)switch(e[t]){case".":r=i=t;break;case"0":r===0&&(r=t),i=t;break;default:if(!+e[t])break e;r>0&&(r=0);break}
return r>0?e.slice(0,r)+e.slice(i+1):e}var Tn;function Ko(e,n){var t=$n(e,n);if(!t)return Tn=void 0,e.toPrecision(n);var r=t[0],i=t[1],o=i-(Tn=Math.max(-8,Math.
min(8,Math.floor(i/3)))*3)+1,a=r.length;return o===a?r:o>a?r+new Array(o-a+1).join("0"):o>0?r.slice(0,o)+"."+r.slice(o):"0."+new Array(1-o).join("0")+$n(e,Math.
max(0,n+o-1))[0]}function Hr(e,n){var t=$n(e,n);if(!t)return e+"";var r=t[0],i=t[1];return i<0?"0."+new Array(-i).join("0")+r:r.length>i+1?r.slice(0,i+1)+"."+r.
slice(i+1):r+new Array(i-r.length+2).join("0")}var Kr={"%":(e,n)=>(e*100).toFixed(n),b:e=>Math.round(e).toString(2),c:e=>e+"",d:Io,e:(e,n)=>e.toExponential(n),f:(e,n)=>e.
toFixed(n),g:(e,n)=>e.toPrecision(n),o:e=>Math.round(e).toString(8),p:(e,n)=>Hr(e*100,n),r:Hr,s:Ko,X:e=>Math.round(e).toString(16).toUpperCase(),x:e=>Math.round(
e).toString(16)};function zr(e){return e}var Wr=Array.prototype.map,Br=["y","z","a","f","p","n","\xB5","m","","k","M","G","T","P","E","Z","Y"];function zo(e){var n=e.
grouping===void 0||e.thousands===void 0?zr:Do(Wr.call(e.grouping,Number),e.thousands+""),t=e.currency===void 0?"":e.currency[0]+"",r=e.currency===void 0?"":e.currency[1]+
"",i=e.decimal===void 0?".":e.decimal+"",o=e.numerals===void 0?zr:qo(Wr.call(e.numerals,String)),a=e.percent===void 0?"%":e.percent+"",s=e.minus===void 0?"\u2212":
e.minus+"",l=e.nan===void 0?"NaN":e.nan+"";function c(h,d){h=Ae(h);var m=h.fill,y=h.align,w=h.sign,b=h.symbol,x=h.zero,_=h.width,g=h.comma,p=h.precision,S=h.trim,
M=h.type;M==="n"?(g=!0,M="g"):Kr[M]||(p===void 0&&(p=12),S=!0,M="g"),(x||m==="0"&&y==="=")&&(x=!0,m="0",y="=");var T=(d&&d.prefix!==void 0?d.prefix:"")+(b==="$"?
t:b==="#"&&/[boxX]/.test(M)?"0"+M.toLowerCase():""),E=(b==="$"?r:/[%p]/.test(M)?a:"")+(d&&d.suffix!==void 0?d.suffix:""),oe=Kr[M],B=/[defgprs%]/.test(M);p=p===void 0?
6:/[gprs]/.test(M)?Math.max(1,Math.min(21,p)):Math.max(0,Math.min(20,p));function Z(R){var L=T,I=E,be,bt,Xe;if(M==="c")I=oe(R)+I,R="";else{R=+R;var Ge=R<0||1/R<
0;if(R=isNaN(R)?l:oe(Math.abs(R),p),S&&(R=Ho(R)),Ge&&+R==0&&w!=="+"&&(Ge=!1),L=(Ge?w==="("?w:s:w==="-"||w==="("?"":w)+L,I=(M==="s"&&!isNaN(R)&&Tn!==void 0?Br[8+
Tn/3]:"")+I+(Ge&&w==="("?")":""),B){for(be=-1,bt=R.length;++be<bt;)if(Xe=R.charCodeAt(be),48>Xe||Xe>57){I=(Xe===46?i+R.slice(be+1):R.slice(be))+I,R=R.slice(0,be);
break}}}g&&!x&&(R=n(R,1/0));var Ye=L.length+R.length+I.length,ne=Ye<_?new Array(_-Ye+1).join(m):"";switch(g&&x&&(R=n(ne+R,ne.length?_-I.length:1/0),ne=""),y){case"\
<":R=L+R+I+ne;break;case"=":R=L+ne+R+I;break;case"^":R=ne.slice(0,Ye=ne.length>>1)+L+R+I+ne.slice(Ye);break;default:R=ne+L+R+I;break}return o(R)}return Z.toString=
function(){return h+""},Z}function f(h,d){var m=Math.max(-8,Math.min(8,Math.floor(Te(d)/3)))*3,y=Math.pow(10,-m),w=c((h=Ae(h),h.type="f",h),{suffix:Br[8+m/3]});
return function(b){return w(y*b)}}return{format:c,formatPrefix:f}}var Nn,An,lt;Wo({thousands:",",grouping:[3],currency:["$",""]});function Wo(e){return Nn=zo(e),
An=Nn.format,lt=Nn.formatPrefix,Nn}function Ur(e){return Math.max(0,-Te(Math.abs(e)))}function jr(e,n){return Math.max(0,Math.max(-8,Math.min(8,Math.floor(Te(n)/
3)))*3-Te(Math.abs(e)))}function Vr(e,n){return e=Math.abs(e),n=Math.abs(n)-e,Math.max(0,Te(n)-Te(e))+1}function Zr(e,n){switch(arguments.length){case 0:break;case 1:this.range(e);break;default:this.range(n).domain(e);break}return this}function Bo(e){return function(){return e}}function Uo(e){return+e}var Xr=[0,1];function Le(e){return e}function ct(e,n){return(n-=e=+e)?function(t){return(t-e)/
n}:Bo(isNaN(n)?NaN:.5)}function jo(e,n){var t;return e>n&&(t=e,e=n,n=t),function(r){return Math.max(e,Math.min(n,r))}}function Vo(e,n,t){var r=e[0],i=e[1],o=n[0],
a=n[1];return i<r?(r=ct(i,r),o=t(a,o)):(r=ct(r,i),o=t(o,a)),function(s){return o(r(s))}}function Xo(e,n,t){var r=Math.min(e.length,n.length)-1,i=new Array(r),o=new Array(
r),a=-1;for(e[r]<e[0]&&(e=e.slice().reverse(),n=n.slice().reverse());++a<r;)i[a]=ct(e[a],e[a+1]),o[a]=t(n[a],n[a+1]);return function(s){var l=nr(e,s,1,r)-1;return o[l](
i[l](s))}}function Jr(e,n){return n.domain(e.domain()).range(e.range()).interpolate(e.interpolate()).clamp(e.clamp()).unknown(e.unknown())}function ei(){var e=Xr,
n=Xr,t=Cn,r,i,o,a=Le,s,l,c;function f(){var d=Math.min(e.length,n.length);return a!==Le&&(a=jo(e[0],e[d-1])),s=d>2?Xo:Vo,l=c=null,h}function h(d){return d==null||
isNaN(d=+d)?o:(l||(l=s(e.map(r),n,t)))(r(a(d)))}return h.invert=function(d){return a(i((c||(c=s(n,e.map(r),Q)))(d)))},h.domain=function(d){return arguments.length?
(e=Array.from(d,Uo),f()):e.slice()},h.range=function(d){return arguments.length?(n=Array.from(d),f()):n.slice()},h.rangeRound=function(d){return n=Array.from(d),
t=Pr,f()},h.clamp=function(d){return arguments.length?(a=d?!0:Le,f()):a!==Le},h.interpolate=function(d){return arguments.length?(t=d,f()):t},h.unknown=function(d){
return arguments.length?(o=d,h):o},function(d,m){return r=d,i=m,f()}}function Go(){return ei()(Le,Le)}function Yo(e,n,t,r){var i=ir(e,n,t),o;switch(r=Ae(r??",f"),
r.type){case"s":{var a=Math.max(Math.abs(e),Math.abs(n));return r.precision==null&&!isNaN(o=jr(i,a))&&(r.precision=o),lt(r,a)}case"":case"e":case"g":case"p":case"\
r":{r.precision==null&&!isNaN(o=Vr(i,Math.max(Math.abs(e),Math.abs(n))))&&(r.precision=o-(r.type==="e"));break}case"f":case"%":{r.precision==null&&!isNaN(o=Ur(i))&&
(r.precision=o-(r.type==="%")*2);break}}return An(r)}function Qo(e){var n=e.domain;return e.ticks=function(t){var r=n();return gn(r[0],r[r.length-1],t??10)},e.tickFormat=
function(t,r){var i=n();return Yo(i[0],i[i.length-1],t??10,r)},e.nice=function(t){t==null&&(t=10);var r=n(),i=0,o=r.length-1,a=r[i],s=r[o],l,c,f=10;for(s<a&&(c=
a,a=s,s=c,c=i,i=o,o=c);f-- >0;){if(c=pn(a,s,t),c===l)return r[i]=a,r[o]=s,n(r);if(c>0)a=Math.floor(a/c)*c,s=Math.ceil(s/c)*c;else if(c<0)a=Math.ceil(a*c)/c,s=Math.
floor(s*c)/c;else break;l=c}return e},e}function Ee(){var e=Go();return e.copy=function(){return Jr(e,Ee())},Zr.apply(e,arguments),Qo(e)}function Zo(e,n){e=e.slice();var t=0,r=e.length-1,i=e[t],o=e[r],a;return o<i&&(a=t,t=r,r=a,a=i,i=o,o=a),e[t]=n.floor(i),e[r]=n.ceil(o),e}function Gr(e){return Math.
log(e)}function Yr(e){return Math.exp(e)}function Jo(e){return-Math.log(-e)}function ea(e){return-Math.exp(-e)}function na(e){return isFinite(e)?+("1e"+e):e<0?0:
e}function ta(e){return e===10?na:e===Math.E?Math.exp:n=>Math.pow(e,n)}function ra(e){return e===Math.E?Math.log:e===10&&Math.log10||e===2&&Math.log2||(e=Math.log(
e),n=>Math.log(n)/e)}function Qr(e){return(n,t)=>-e(-n,t)}function ia(e){let n=e(Gr,Yr),t=n.domain,r=10,i,o;function a(){return i=ra(r),o=ta(r),t()[0]<0?(i=Qr(i),
o=Qr(o),e(Jo,ea)):e(Gr,Yr),n}return n.base=function(s){return arguments.length?(r=+s,a()):r},n.domain=function(s){return arguments.length?(t(s),a()):t()},n.ticks=
s=>{let l=t(),c=l[0],f=l[l.length-1],h=f<c;h&&([c,f]=[f,c]);let d=i(c),m=i(f),y,w,b=s==null?10:+s,x=[];if(!(r%1)&&m-d<b){if(d=Math.floor(d),m=Math.ceil(m),c>0){
for(;d<=m;++d)for(y=1;y<r;++y)if(w=d<0?y/o(-d):y*o(d),!(w<c)){if(w>f)break;x.push(w)}}else for(;d<=m;++d)for(y=r-1;y>=1;--y)if(w=d>0?y/o(-d):y*o(d),!(w<c)){if(w>
f)break;x.push(w)}x.length*2<b&&(x=gn(c,f,b))}else x=gn(d,m,Math.min(m-d,b)).map(o);return h?x.reverse():x},n.tickFormat=(s,l)=>{if(s==null&&(s=10),l==null&&(l=
r===10?"s":","),typeof l!="function"&&(!(r%1)&&(l=Ae(l)).precision==null&&(l.trim=!0),l=An(l)),s===1/0)return l;let c=Math.max(1,r*s/n.ticks().length);return f=>{
let h=f/o(Math.round(i(f)));return h*r<r-.5&&(h*=r),h<=c?l(f):""}},n.nice=()=>t(Zo(t(),{floor:s=>o(Math.floor(i(s))),ceil:s=>o(Math.ceil(i(s)))})),n}function Ln(){
let e=ia(ei()).domain([1,10]);return e.copy=()=>Jr(e,Ln()).base(e.base()),Zr.apply(e,arguments),e}function ni({curve:{resource:e,current:n,points:t}}){let[r,i,o,a]=[40,330,15,125],s=t[t.length-1][0],l=Ee([0,s],[r,i]),c=Ee([0,100],[a,o]),f=t.find(([h])=>h===n)?.[1]??
0;return u("svg",{viewBox:"0 0 340 160",role:"img","aria-label":`Occupancy against ${e}`,children:[[0,50,100].map(h=>u(k,{children:[u("path",{class:"axis",d:`M${r}\
 ${c(h)}H${i}`}),u("text",{x:r-5,y:c(h)+4,"text-anchor":"end",children:[h,"%"]})]})),u("polyline",{class:"line",points:t.map(([h,d])=>`${l(h)},${c(d)}`).join(" ")}),
u("circle",{class:"point",cx:l(n),cy:c(f),r:5}),u("text",{x:r,y:a+15,children:"0"}),u("text",{x:i,y:a+15,"text-anchor":"end",children:$(s)}),u("text",{class:"st\
rong",x:(r+i)/2,y:a+29,"text-anchor":"middle",children:[e,": now ",$(n)]})]})}function Pe(e){return`hsl(${(220+137*e)%360} 55% 30%)`}function ti([e,n]){let t=Math.ceil(Math.log10(e)),r=Math.ceil(Math.log10(n/e)/7);return Array.from({length:Math.floor((Math.log10(n)-t)/r)+1},(i,o)=>10**(t+o*r))}
function ri({name:e,width:n,height:t,peaks:r,bandwidths:i,points:o,children:a}){let[s,l,c,f]=[84,n-12,16,t-38],h=Math.max(...r.map(({value:g})=>g)),d=Math.max(...i.
map(({value:g})=>g)),m=i.flatMap(g=>r.map(p=>p.value/g.value)),y=[...m,...o.map(([g])=>g)],w=Math.min(h/100,...o.map(([,g])=>g/2)),b=Ln([Math.min(...y.map(g=>g/
4),Math.min(...m)/40),6*Math.max(...y)],[s,l]),x=Ln([w,1.5*h],[f,c]),_=180/Math.PI*Math.atan2(x(10)-x(1),b(10)-b(1));return u("svg",{viewBox:`0 0 ${n} ${t}`,role:"\
group","aria-label":e,children:[ti(b.domain()).map(g=>u(k,{children:[u("path",{class:"axis",d:`M${b(g)} ${c}V${f}`}),u("text",{x:b(g),y:f+15,"text-anchor":"midd\
le",children:te(g,"")})]})),ti(x.domain()).map(g=>u(k,{children:[u("path",{class:"axis",d:`M${s} ${x(g)}H${l}`}),u("text",{x:s-5,y:x(g)+4,"text-anchor":"end",children:te(
g,"FLOP/s")})]})),u("text",{x:(s+l)/2,y:t-6,"text-anchor":"middle",children:"FLOP for each byte"}),i.map(({name:g,value:p,isMeasured:S})=>{let M=Math.max(b.domain()[0],
w/p);return u(k,{children:[u("path",{class:S?"line measured":"line",d:`M${b(M)} ${x(M*p)}L${b(h/p)} ${x(h)}`}),!S&&u("text",{class:"roof",transform:`translate(${b(
M)} ${x(M*p)}) rotate(${_})`,x:14,y:-5,children:[g," ",te(p,"B/s")]})]})}),a({x:b,y:x,left:s,bottom:f}),r.map(({name:g,value:p,isMeasured:S})=>u(k,{children:[u(
"path",{class:S?"line measured":"line",d:`M${b(p/d)} ${x(p)}H${l}`}),u("text",{class:"roof",x:l,y:x(p)+(S?13:-5),"text-anchor":"end",children:[g," ",te(p,"FLOP/\
s")]})]}))]})}function ii({roofline:{name:e,rate:n,peak:t,calibrated:r,levels:i}}){let o=[{name:`${e} peak`,value:t}];r>0&&o.push({name:"calibrated (dashed)",value:r,
isMeasured:!0});let a=i.flatMap(s=>[{name:s.name,value:s.bandwidth},...s.calibrated>0?[{name:s.name,value:s.calibrated,isMeasured:!0}]:[]]);return u(ri,{name:`${e}\
 roofline`,width:460,height:260,peaks:o,bandwidths:a,points:i.map(({intensity:s})=>[s,n]),children:({x:s,y:l,bottom:c})=>i.map(({name:f,intensity:h},d)=>u(k,{children:[
u("circle",{class:"point",cx:s(h),cy:l(n),r:5}),u("text",{class:"strong",x:s(h),y:l(n)+(l(n)>c-50?-10-12*d:18+12*d),"text-anchor":"middle",children:["at ",f]})]}))})}
function oi({roofline:{bandwidth:e,peaks:n,points:t}}){let i=Math.max(...Object.values(n))/1e4,o=t.slice(0,1e3),a=o.filter(([,,l])=>l>=i),s=[o.length>a.length&&
`${$(o.length-a.length)} that do next to no arithmetic lie on the bottom edge, as far right of the roof as their bandwidth is below it.`,v.kinds.length>t.length&&
`${$(v.kinds.length-t.length)} have no counters, and so no place.`,t.length>o.length&&`Only the largest ${$(1e3)} are drawn.`];return u(k,{children:[u(ri,{name:"\
Roofline of all kernels",width:900,height:380,bandwidths:[{name:"DRAM",value:e}],peaks:Object.entries(n).map(([l,c])=>({name:l,value:c})),points:[...a.map(([,,l,
c])=>[l/c,l]),[i/e,i]],children:({x:l,y:c})=>o.map(([f,h,d,m])=>{let{name:y,share:w,ns:b}=v.kinds[f],x=Math.max(d,i),_=`${y}: ${H(b)}, ${te(d,"FLOP/s")} ${h}, ${te(
m,"B/s")}`;return u("a",{href:C.kernel(f),"aria-label":_,children:u("circle",{class:"kind",cx:Math.min(l(x/m),888),cy:c(x),r:3+26*Math.sqrt(w),fill:Pe(f),children:u(
"title",{children:_})})})})}),u("p",{class:"soft",children:["Each circle is a kind of launch, sized by its time. ",s.filter(Boolean).join(" ")]})]})}var ft=([,,,,e])=>e,ai=([,,,,,,e])=>e,oa=[{head:"Samples",value:([,,,e])=>e,isShare:!0},{head:"Blame",value:ft,isShare:!0},{head:"Executed",value:ai},{head:"Thr\
eads",value:e=>e[7],text:e=>(e[7]/ai(e)).toFixed(1)},{head:"Global sectors",value:e=>e[8],ideal:e=>e[9]},{head:"Local sectors",value:e=>e[10]},{head:"Shared wav\
efronts",value:e=>e[11],ideal:e=>e[12]}];function aa({column:e,row:n}){let t=e.value(n);if(t===0)return u("td",{});if(e.isShare)return u("td",{class:"number",style:{
background:`rgb(var(--heat) / ${Math.min(.45,t)})`},children:K(t)});let r=e.ideal?.(n)??0;return u("td",{class:"number",children:[e.text?.(n)??$(t),r>0&&u("div",
{class:t>=1.5*r?"WRN":"soft",children:["ideal ",$(r)]})]})}function si({title:e,kind:n,rows:t,isMarked:r,target:i}){let o=X(null);j(()=>{let c=o.current?.querySelector(
".target");c&&o.current&&(o.current.scrollTop=c.offsetTop-o.current.clientHeight/3),mn(c)},[i,t.length]);let a=oa.filter(c=>t.some(f=>c.value(f)>0)),s=t.some(([
c])=>c!==""),l=t.some(([,c])=>c!==null);return u("div",{class:"scroll code",ref:o,tabIndex:0,role:"group","aria-label":e,children:u("table",{children:[u("thead",
{children:u("tr",{children:[l&&u("th",{children:"Address"}),s&&u("th",{children:"Line"}),u("th",{class:"text",children:e}),a.map(({head:c})=>u("th",{class:"numb\
er",children:c}))]})}),u("tbody",{children:t.map(c=>{let[f,h,d,,,m]=c;return u("tr",{class:`${r(c)?"chosen":""} ${c===i?"target":""}`,children:[h!==null&&u("td",
{children:u("a",{href:C.instruction(n,h),children:cn(h)})}),s&&u("td",{class:"place",children:h===null?u("a",{href:C.sourceLine(n,f),children:f}):f}),u("td",{class:"\
text",children:[d,c===i&&m&&u("div",{class:"soft",children:["Warps here were ",m]})]}),a.map(y=>u(aa,{column:y,row:c}))]})})})]})})}function ui(e){return e.reduce(
(n,t)=>!n||ft(t)>ft(n)?t:n,void 0)}function li({kind:e,code:n,route:t,suspects:r}){let[o,a]=D(!1),s=ve(t,t.part!==""),l=([,x])=>x!==null&&r.includes(x),c=n.instructions.
filter(([x])=>t.part!=="line"||x===t.value),f=t.part==="at"?n.instructions.find(([,x])=>x===Number(t.value)):c.find(([,x])=>x===r[0])??c.find(l)??ui(c),h=t.part===
"line"?t.value:f?.[0]??ui(n.lines)?.[0]??"",d=n.lines.find(([x])=>x===h),m=x=>x===f||h!==""&&x[0]===h,y=f?n.instructions.indexOf(f):0,w=Math.max(0,y-600/2),b=o?
n.instructions:n.instructions.slice(w,w+600);return u("section",{"aria-label":"Source and SASS",ref:s,tabIndex:-1,children:[u("h2",{children:"Source and SASS"}),
u(G,{texts:n.caveats}),t.part!==""&&!d&&!f&&u("p",{class:"WRN",role:"alert",children:"This page does not have that place in the code."}),n.lines.length>0&&u(si,
{title:"Source",kind:e,rows:n.lines,isMarked:m,target:d}),b.length>0&&u(si,{title:"SASS",kind:e,rows:b,isMarked:m,target:f}),b.length<n.instructions.length&&u("\
button",{type:"button",onClick:()=>a(!0),children:["Show all ",$(n.instructions.length)," instructions"]})]})}var En=100,sa=[["Kernel","name"],["Share","share"],["Time","ns"],["Count","count"],["Verdict","verdict"]];function ci(e){return e!=="name"&&e!=="verdict"}function ua(e,n){
let t=e.line<0?"":v.lines[e.line].place,r=[e.name,e.signature,e.shape,e.work,t,e.verdict,...e.rules].join(" ").toLowerCase();return n.every(i=>r.includes(i))}function la(e,n,t){
let{kinds:r}=v,i=e.toLowerCase().split(/\s+/).filter(Boolean),o=[...r.keys()].filter(s=>i.length===0||ua(r[s],i)),a=(s,l)=>+(r[s][n]>r[l][n])-+(r[s][n]<r[l][n]);
return o.sort((s,l)=>t?a(l,s):a(s,l))}function ca({number:e,isChosen:n}){let t=v.kinds[e];return u("tr",{class:n?"chosen":"",onClick:i=>{i.target.closest("a")||
(location.hash=C.kernel(e))},children:[u("td",{class:"words",children:[u("b",{children:u(we,{kind:e})}),u("div",{class:"soft",children:[[t.name.includes(t.work)?
"":t.work,t.shape].filter(Boolean).join(" \xB7 "),t.line>=0&&u(k,{children:[" \xB7 ",u(V,{line:t.line})]})]})]}),u("td",{class:"number",children:[K(t.share),u(me,
{share:t.share})]}),u("td",{class:"number",children:H(t.ns)}),u("td",{class:"number",children:$(t.count)}),u("td",{class:"words",children:[t.rules.length>0&&u(xe,
{rule:t.rules[0]})," ",t.verdict]})]})}function fi({chosen:e}){let[n,t]=D(""),[[r,i],o]=D(["share",!0]),a=q(()=>la(n,r,i),[n,r,i]),s=()=>Math.max(0,Math.floor(a.
indexOf(e)/En)),[l,c]=D(s),f=X(null),h=X(null),d=X(-1),m=g=>{c(g),h.current?.scrollTo(0,0)};j(()=>{if(d.current!==e){if(l!==s())return c(s());d.current=e,mn(h.current?.
querySelector(".chosen"))}}),ln(()=>{let g=p=>{if(p.target===f.current||p.ctrlKey||p.metaKey||p.altKey)return;p.key==="/"&&(p.preventDefault(),f.current?.focus());
let S=a.indexOf(Number(/^#kernel-(\d+)/.exec(location.hash)?.[1]??e)),M={j:S+1,k:S-1}[p.key]??-1;M>=0&&M<a.length&&(location.hash=C.kernel(a[M]))};return addEventListener(
"keydown",g),()=>removeEventListener("keydown",g)},[a,e]);let y=g=>{g.key!=="Enter"&&g.key!=="Escape"||(g.key==="Enter"&&a.length>0&&(location.hash=C.kernel(a[0])),
h.current?.focus({preventScroll:!0}))},w=g=>{o([g,g===r?!i:ci(g)]),m(0)},b=l*En,x=a.slice(b,b+En),_=a.length>En;return u(A,{title:"Kernels",children:[u("div",{class:"\
tools",children:[u("input",{ref:f,type:"search",placeholder:"Search names, lines and findings","aria-label":"Search",value:n,onInput:g=>{t(g.currentTarget.value),
m(0)},onKeyDown:y}),u("span",{class:"soft",role:"status",children:[_&&`${$(b+1)} to ${$(b+x.length)} of `,$(a.length),n&&` of ${$(v.kinds.length)}`," kinds of l\
aunch."]}),_&&u("button",{type:"button",disabled:l===0,onClick:()=>m(l-1),children:"Earlier"}),_&&u("button",{type:"button",disabled:b+x.length===a.length,onClick:()=>m(
l+1),children:"Later"}),u("span",{class:"soft",children:"Keys: / searches, j and k move."})]}),u("div",{class:"scroll kernels",ref:h,tabIndex:0,role:"group","ar\
ia-label":"Kinds of launch",children:u("table",{children:[u("thead",{children:u("tr",{children:sa.map(([g,p])=>u("th",{class:ci(p)?"number":"words","aria-sort":p!==
r?"none":i?"descending":"ascending",children:u("button",{type:"button",onClick:()=>w(p),children:g})}))})}),u("tbody",{children:x.map(g=>u(ca,{number:g,isChosen:g===
e},g))})]})})]})}function fa({kind:e,finding:n}){let{rule:t,tag:r,gain:i,places:o,offset:a}=n;return u("div",{class:"finding",children:[u("div",{class:`gain ${r}`,children:i!==null&&
u(k,{children:[Math.round(100*i),"%",u("small",{children:n.isLocal?"est. local gain":"est. time saved"})]})}),u("div",{children:[u("div",{class:"tools",children:[
u("span",{class:`tag ${r}`,children:t}),o.map(s=>u("a",{class:"code",href:C.sourceLine(e,s),children:s})),a!==null&&u("a",{class:"code",href:C.instruction(e,a),
children:cn(a)})]}),u("p",{children:n.message})]})]})}function ha({detail:e}){let{units:n,sampledStalls:t,countedStalls:r,memory:i,rooflines:o}=e;return u("div",
{class:"cards",children:[n.length>0&&u(A,{title:"Throughput, as a share of peak",children:u(fn,{shares:n})}),t.length>0&&u(A,{title:"Warp time, from PC samples",
children:u(fn,{shares:t})}),r.length>0&&u(A,{title:"Warp time, from counters",children:[u(fn,{shares:r}),t.length>0&&u("p",{class:"soft",children:"Samples and c\
ounters come from different runs of the kernel, and only samples show what a wait was for."})]}),i&&u(A,{title:"Memory",children:u(Zt,{figures:i})}),o.map(a=>u(
A,{title:`${a.name} roofline: ${te(a.rate,"FLOP/s")}`,children:u(ii,{roofline:a})}))]})}function hi({number:e,detail:n}){let t=v.kinds[e];return u("section",{"a\
ria-label":"The kernel",id:"detail",children:[u("h2",{class:"name",children:t.name}),u("p",{class:"soft",children:[[t.shape,t.work,`${H(t.ns)} in all (${K(t.share)}\
)`,`count: ${$(t.count)}`].filter(Boolean).join(" \xB7 "),n&&` \xB7 the figures are of launch ${n.launch}`]}),u("div",{class:"tools",children:[t.line>=0&&u("spa\
n",{children:["Called from ",u(V,{line:t.line})]}),v.timeline&&u("a",{href:C.timeline("kernel",e),children:"Its launches on the timeline"})]}),u("p",{class:"ver\
dict",children:t.verdict}),!n&&u("p",{class:"soft",children:"To keep this file small, only the larger kernels have details. For this one, write the page again w\
ith -k and its name."}),n?.missing&&u("p",{class:"WRN",children:["Counters are missing: ",n.missing,"."]}),u(G,{texts:n?.remarks??[]}),n?.findings.map(r=>u(fa,{
kind:e,finding:r}))]})}function ma({number:e,route:n}){let t=q(()=>Ut(e),[e]);if(!t)return u(hi,{number:e,detail:null});let r=t.findings.flatMap(({offset:i})=>i??
[]);return u(k,{children:[u(hi,{number:e,detail:t}),u(li,{kind:e,code:t.code,route:n,suspects:r},e),u(ha,{detail:t}),t.occupancy.length>0&&u(A,{title:"Theoretic\
al occupancy",children:u("div",{class:"curves",children:t.occupancy.map(i=>u(ni,{curve:i}))})}),u(A,{title:"All metrics",children:[u("p",{class:"soft code",children:v.
kinds[e].signature}),t.tables.map(({title:i,rows:o})=>u("details",{children:[u("summary",{children:i}),u(z,{heads:["Metric","#Value","Unit"],rows:o})]}))]})]})}
function mi({route:e}){let n=e.page==="kernel"?e.number??0:0,t=v.kinds.length;return t===0?u("section",{children:u("p",{children:"This report has no launches."})}):
u(k,{children:[u(fi,{chosen:n}),n<t?u(ma,{number:n,route:e}):u(se,{thing:"kernel",number:n,total:t})]})}function da(e){var n=0,t=e.children,r=t&&t.length;if(!r)n=1;else for(;--r>=0;)n+=t[r].value;e.value=n}function pa(){return this.eachAfter(da)}function ga(e,n){let t=-1;
for(let r of this)e.call(n,r,++t,this);return this}function _a(e,n){for(var t=this,r=[t],i,o,a=-1;t=r.pop();)if(e.call(n,t,++a,this),i=t.children)for(o=i.length-
1;o>=0;--o)r.push(i[o]);return this}function ya(e,n){for(var t=this,r=[t],i=[],o,a,s,l=-1;t=r.pop();)if(i.push(t),o=t.children)for(a=0,s=o.length;a<s;++a)r.push(
o[a]);for(;t=i.pop();)e.call(n,t,++l,this);return this}function ba(e,n){let t=-1;for(let r of this)if(e.call(n,r,++t,this))return r}function xa(e){return this.eachAfter(
function(n){for(var t=+e(n.data)||0,r=n.children,i=r&&r.length;--i>=0;)t+=r[i].value;n.value=t})}function wa(e){return this.eachBefore(function(n){n.children&&n.
children.sort(e)})}function va(e){for(var n=this,t=Ma(n,e),r=[n];n!==t;)n=n.parent,r.push(n);for(var i=r.length;e!==t;)r.splice(i,0,e),e=e.parent;return r}function Ma(e,n){
if(e===n)return e;var t=e.ancestors(),r=n.ancestors(),i=null;for(e=t.pop(),n=r.pop();e===n;)i=e,e=t.pop(),n=r.pop();return i}function ka(){for(var e=this,n=[e];e=
e.parent;)n.push(e);return n}function Sa(){return Array.from(this)}function Ra(){var e=[];return this.eachBefore(function(n){n.children||e.push(n)}),e}function Ca(){
var e=this,n=[];return e.each(function(t){t!==e&&n.push({source:t.parent,target:t})}),n}function*Na(){var e=this,n,t=[e],r,i,o;do for(n=t.reverse(),t=[];e=n.pop();)
if(yield e,r=e.children)for(i=0,o=r.length;i<o;++i)t.push(r[i]);while(t.length)}function Pn(e,n){e instanceof Map?(e=[void 0,e],n===void 0&&(n=Aa)):n===void 0&&
(n=Ta);for(var t=new Ue(e),r,i=[t],o,a,s,l;r=i.pop();)if((a=n(r.data))&&(l=(a=Array.from(a)).length))for(r.children=a,s=l-1;s>=0;--s)i.push(o=a[s]=new Ue(a[s])),
o.parent=r,o.depth=r.depth+1;return t.eachBefore(Ea)}function $a(){return Pn(this).eachBefore(La)}function Ta(e){return e.children}function Aa(e){return Array.isArray(
e)?e[1]:null}function La(e){e.data.value!==void 0&&(e.value=e.data.value),e.data=e.data.data}function Ea(e){var n=0;do e.height=n;while((e=e.parent)&&e.height<++n)}
function Ue(e){this.data=e,this.depth=this.height=0,this.parent=null}Ue.prototype=Pn.prototype={constructor:Ue,count:pa,each:ga,eachAfter:ya,eachBefore:_a,find:ba,
sum:xa,sort:wa,path:va,ancestors:ka,descendants:Sa,leaves:Ra,links:Ca,copy:$a,[Symbol.iterator]:Na};function Pa(e){e.x0=Math.round(e.x0),e.y0=Math.round(e.y0),e.x1=Math.round(e.x1),e.y1=Math.round(e.y1)}function ht(e,n,t,r,i){for(var o=e.children,a,s=-1,l=o.length,
c=e.value&&(r-n)/e.value;++s<l;)a=o[s],a.y0=t,a.y1=i,a.x0=n,a.x1=n+=a.value*c}function di(){var e=1,n=1,t=0,r=!1;function i(a){var s=a.height+1;return a.x0=a.y0=
t,a.x1=e,a.y1=n/s,a.eachBefore(o(n,s)),r&&a.eachBefore(Pa),a}function o(a,s){return function(l){l.children&&ht(l,l.x0,a*(l.depth+1)/s,l.x1,a*(l.depth+2)/s);var c=l.
x0,f=l.y0,h=l.x1-t,d=l.y1-t;h<c&&(c=h=(c+h)/2),d<f&&(f=d=(f+d)/2),l.x0=c,l.y0=f,l.x1=h,l.y1=d}}return i.round=function(a){return arguments.length?(r=!!a,i):r},i.
size=function(a){return arguments.length?(e=+a[0],n=+a[1],i):[e,n]},i.padding=function(a){return arguments.length?(t=+a,i):t},i}function Oa(e,n){this._=e,this.parent=null,this.children=null,this.A=null,this.a=this,this.z=0,this.m=0,this.c=0,this.s=0,this.t=null,this.i=n}Oa.prototype=Object.
create(Ue.prototype);function pi(e,n,t,r,i){for(var o=e.children,a,s=-1,l=o.length,c=e.value&&(i-t)/e.value;++s<l;)a=o[s],a.x0=n,a.x1=r,a.y0=t,a.y1=t+=a.value*c}var gi=(1+Math.sqrt(
5))/2;function _i(e,n,t,r,i,o){for(var a=[],s=n.children,l,c,f=0,h=0,d=s.length,m,y,w=n.value,b,x,_,g,p,S,M;f<d;){m=i-t,y=o-r;do b=s[h++].value;while(!b&&h<d);for(x=
_=b,S=Math.max(y/m,m/y)/(w*e),M=b*b*S,p=Math.max(_/M,M/x);h<d;++h){if(b+=c=s[h].value,c<x&&(x=c),c>_&&(_=c),M=b*b*S,g=Math.max(_/M,M/x),g>p){b-=c;break}p=g}a.push(
l={value:b,dice:m<y,children:s.slice(f,h)}),l.dice?ht(l,t,r,i,w?r+=y*b/w:o):pi(l,t,r,w?t+=m*b/w:i,o),w-=b,f=h}return a}var Fu=(function e(n){function t(r,i,o,a,s){
_i(n,r,i,o,a,s)}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(gi);var Hu=(function e(n){function t(r,i,o,a,s){if((l=r._squarify)&&l.ratio===n)for(var l,c,f,h,d=-1,m,y=l.length,w=r.value;++d<y;){for(c=l[d],f=c.children,h=c.value=
0,m=f.length;h<m;++h)c.value+=f[h].value;c.dice?ht(c,i,o,a,w?o+=(s-o)*c.value/w:s):pi(c,i,o,w?i+=(a-i)*c.value/w:a,s),w-=c.value}else r._squarify=l=_i(n,r,i,o,a,
s),l.ratio=n}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(gi);var yi=24,Ia=.003;function bi(e,n){let t=o=>o.line===n?[o]:o.children?.flatMap(t)??[],r=o=>{let a=new Map;for(let s of o.flatMap(l=>l.children??[])){let l=`${s.
line} ${s.kind}`;a.set(l,[...a.get(l)??[],s])}return{...o[0],ns:o.reduce((s,l)=>s+l.ns,0),children:[...a.values()].map(r)}},i=t(e);return{ns:0,children:i.length>
0?[r(i)]:[]}}function On({root:e}){let n=q(()=>{let r=Pn(e).sum(a=>a.kind===void 0?0:a.ns);r.sort((a,s)=>s.data.ns-a.data.ns);let i=[];return di()(r).eachBefore(
a=>a.depth>0&&a.x1-a.x0>=Ia&&i.push(a)),i},[e]),t=Math.max(0,...n.map(r=>r.depth));return u("div",{class:"flame",style:{height:`${t*yi}px`},children:n.map(({data:{
line:r=-1,kind:i,ns:o},x0:a,x1:s,depth:l})=>{let f=`${i===void 0?v.lines[r].place:v.kinds[i].name}: ${F(o)} (${K(s-a)})`,h={left:`${100*a}%`,width:`${100*(s-a)}\
%`,top:`${(l-1)*yi}px`};return i===void 0?u("a",{href:C.line(r),title:f,style:h,children:f}):u("a",{href:C.kernel(i),title:f,class:"kind",style:{...h,background:Pe(
i)},children:f})})})}var le=6,Da=16,ye=22,je=44;function xi(e,n,t=0){let[r,i]=[t,e];for(;r<i;){let o=r+i>>1;n(o)?i=o:r=o+1}return r}var mt=class{constructor(n){this.timeline=n;this.
rowsOfLane=n.lanes.map(()=>[]);for(let t=0;t<this.count;++t){let r=this.rowsOfLane[this.lane(t)],i=r.find(o=>this.end(o[o.length-1])<=this.start(t))??r[Da-1];i?
i.push(t):r.push([t]),this.whole[1]=Math.max(this.whole[1],this.end(t))}}timeline;whole=[0,1];rowsOfLane;get count(){return this.timeline.items.length/le}lane(n){
return this.timeline.items[le*n]}start(n){return this.timeline.items[le*n+1]}length(n){return this.timeline.items[le*n+2]}end(n){return this.start(n)+this.length(
n)}type(n){return this.timeline.items[le*n+3]}process(n){return this.timeline.lanes[this.lane(n)].process}lines(n){return this.timeline.sites[this.timeline.items[le*
n+5]]}kind(n){return this.type(n)===0||this.type(n)===3?this.timeline.items[le*n+4]:-1}name(n){let t=this.kind(n);return t>=0?v.kinds[t].name:this.timeline.names[this.
timeline.items[le*n+4]]}where(n){return[...Array(this.count).keys()].filter(n)}firstFrom(n,t,r=0){return xi(n.length,i=>this.end(n[i])>=t,r)}nearest(n,t){let r=Math.
min(this.firstFrom(n,t),n.length-1);return r>0&&t-this.end(n[r-1])<this.start(n[r])-t?n[r-1]:n[r]}layOut(n){let t={height:0,labels:[],rows:[],tracks:[]},r=i=>(t.
height+=i)-i;for(let i of n){v.processes.length>1&&t.labels.push({top:r(ye+6)+6,text:v.processes[i],process:i}),this.timeline.lanes.forEach((o,a)=>{if(o.process===
i){t.labels.push({top:t.height,text:o.name});for(let s of this.rowsOfLane[a])t.rows.push({top:r(ye),items:s})}});for(let{name:o,points:a}of this.timeline.tracks.
filter(s=>s.process===i)){t.labels.push({top:t.height,text:o,isTrack:!0});let s=a.filter((l,c)=>c%2===0);t.tracks.push({top:r(je),name:o,times:s,values:a.filter(
(l,c)=>c%2===1)})}}return t}},qa;function In(e){return qa??=new mt(e)}function Dn({times:e,values:n},[t,r]){let[i,o]=[0,0];for(let a=Math.max(0,xi(e.length,s=>e[s]>
t)-1);a+1<e.length&&e[a]<r;++a){let s=n[a],l=Math.min(e[a+1],r)-Math.max(e[a],t);s===null||l<=0||(i+=s*l,o+=l)}return 2*o>=r-t?i/o:null}function wi(e,[n,t]){let{
times:r,values:i}=e,o=[[n,r[0]??t]];return i.forEach((a,s)=>{if(a!==null&&s+1<r.length)return;let l=o[o.length-1],c=[r[s],r[s+1]??t];l[1]===c[0]?l[1]=c[1]:o.push(
c)}),o.map(([a,s])=>[Math.max(a,n),Math.min(s,t)]).filter(([a,s])=>a<s)}function Ve([e,n],t){let i=Math.max(n-e,1e4)*(t-1)/2;return[e-i,n+i]}function vi(e,n){return n.reduce((t,r)=>t===null||e.length(r)>e.length(t)?r:t,null)}function pt(e,n,t){
let r=v.step?.idle.at(t);return e.type(n)===7&&e.name(n)===r?.cause&&(e.lines(n).at(0)??-1)===r.line}function Fa(e,n){let t=e.timeline.longestGaps.at(n);if(!t)return;
let r=e.where(a=>e.type(a)===7&&e.process(a)===t.process&&e.end(a)>t.start&&e.start(a)<t.start+t.ns),i=vi(e,r),o=i===null?[t.start,t.start+t.ns]:[e.start(i),e.end(
i)];return{matches:null,chosen:i,view:Ve(o,3),process:v.processes.length>1?t.process:-1}}function Mi(e,{part:n,value:t}){let r=Number(t),i={matches:null,chosen:null,
view:e.whole,process:-1};if(n==="rank")return{...i,process:r<v.processes.length?r:-1};if(n==="gap")return Fa(e,r)??i;let a={kernel:h=>e.kind(h)===r,line:h=>e.lines(
h).includes(r),idle:h=>pt(e,h,r)}[n];if(!a)return i;let s=e.where(a),l=s.filter(h=>e.type(h)===0),c=vi(e,l.length>0?l:s),f=n==="idle"&&c!==null?Ve([e.start(c),e.
end(c)],3):e.whole;return{...i,matches:s,chosen:c,view:f}}function gt({change:e}){let{line:n,kind:t,placeInKernel:r}=e,i=r?C.sourceLine(t,r):C.kernel(t);return u("div",{class:"finding",children:[u("div",{class:"gain OP\
T",children:[Math.round(100*e.share),"%",u("small",{children:"of the step"})]}),u("div",{children:[u("div",{class:"tools",children:[u(xe,{rule:e.rule}),t>=0?u("\
a",{href:i,children:e.place}):u(V,{line:n}),u("b",{children:e.saving}),n>=0&&t>=0&&u("span",{children:["called from ",u(V,{line:n})]}),n>=0&&v.timeline&&u("a",{
href:C.timeline("line",n),children:"On the timeline"})]}),u("p",{children:e.message})]})]})}function Ha({step:e}){let[n,,...t]=e.overview;return u(A,{title:"The\
 step",children:[u("p",{class:"verdict",children:n}),u("div",{class:"parts","aria-hidden":"true",children:e.parts.map(([,r],i)=>u("i",{class:`part-${i}`,style:{
flex:`${r} 0 0`}}))}),u("div",{class:"tools",children:e.parts.map(([r,i],o)=>i>0&&u("span",{children:[u("i",{class:`key part-${o}`})," ",r," ",u("b",{children:F(
i)})," (",K(i/e.ns),")"]}))}),u(G,{texts:[t.join(" ")]}),u(G,{texts:e.notes,tone:"WRN"})]})}function Ka({row:e}){let n=v.timeline&&In(v.timeline);return n&&n.where(
r=>pt(n,r,e)).length>0?u("a",{href:C.timeline("idle",e),children:"The longest"}):u("span",{class:"soft",children:"Too short to draw"})}function za({step:e}){let t=e.
idle.slice(0,8).map(({cause:r,line:i,ns:o,gaps:a},s)=>[u(k,{children:[F(o),u(me,{share:o/e.ns})]}),r,u(V,{line:i}),$(a),u(Ka,{row:s})]);return u(A,{title:"Why t\
he GPU idles",children:u(z,{heads:["#Time","Cause","Line","#Gaps","Timeline"],rows:t})})}function ki(){let{step:e,flame:n,roofline:t}=v;return u(k,{children:[e&&
u(Ha,{step:e}),e&&u(A,{title:"Changes, by what each would save",children:[e.changes.map(r=>u(gt,{change:r})),e.changes.length===0&&u("p",{children:"No change wo\
uld save 1% of the step."})]}),n&&u(A,{title:"GPU time by your code",children:u(On,{root:n})}),e&&e.idle.length>0&&u(za,{step:e}),t&&u(A,{title:"Roofline",children:u(
oi,{roofline:t})})]})}function Wa({line:e}){return e.text.length===0?u("p",{class:"soft",children:["The text of ",e.path," is not here. Write the page in the run itself, or keep it i\
n the report with --import-source yes."]}):u("table",{class:"code","aria-label":"Source",children:u("tbody",{children:e.text.map(([n,t])=>u("tr",{class:n===e.number?
"chosen":"",children:[u("td",{class:"number",children:n}),u("td",{class:"text",children:t})]}))})})}function Si(e,n){return(e.children??[]).flatMap(t=>t.line===
n?[e.line??-1]:Si(t,n))}function Ba({number:e}){let t=v.lines[e],{flame:r}=v,i=q(()=>r&&bi(r,e),[r,e]),o=[...new Set(r?Si(r,e):[])].filter(f=>f>=0),a=t.kinds.toSorted(
([,f],[,h])=>h-f),s=a.reduce((f,[,h])=>f+h,0),l=a.reduce((f,[,,h])=>f+h,0),c=a.slice(0,200).map(([f,h,d])=>{let{work:m,rules:y,verdict:w}=v.kinds[f];return[u(k,
{children:[u(we,{kind:f}),u("div",{class:"soft",children:m})]}),H(h),$(d),u(k,{children:[y.length>0&&u(xe,{rule:y[0]})," ",w]})]});return u(k,{children:[u("sect\
ion",{"aria-label":"The line",children:[u("h2",{class:"name",children:t.place}),u("div",{class:"tools",children:[u("span",{class:"soft",children:t.path}),v.timeline&&
u("a",{href:C.timeline("line",e),children:"Its work on the timeline"}),o.map(f=>u("span",{children:["Called from ",u(V,{line:f})]}))]}),u("p",{class:"verdict",children:l>
0?`${$(l)} launches take ${H(s)}, here and in what this line calls.`:"It launches no kernel."}),u(Wa,{line:t}),v.step?.changes.filter(f=>f.line===e).map(f=>u(gt,
{change:f}))]}),l>0&&u(A,{title:"Its kernels",children:[u(z,{heads:["Kernel","#Time","#Count","Verdict"],rows:c}),a.length>c.length&&u("p",{class:"soft",children:[
"These are the largest of ",$(a.length)," kinds."]})]}),s>0&&i&&u(A,{title:"GPU time below it",children:u(On,{root:i})})]})}function Ri({number:e}){let n=v.lines.
length;return e!==null&&e<n?u(Ba,{number:e}):u(se,{thing:"line",number:e,total:n})}function Ni({kind:e,name:n}){return u("a",{href:C.kernel(e),children:n})}function Ua({ranks:e,process:n,route:t}){let r=ve(t,!0),i=a=>a.times[n]-a.median,o=e.kernels.
filter(({times:a})=>a.length>0).sort((a,s)=>Math.abs(i(s))-Math.abs(i(a)));return u("section",{"aria-label":"The rank",ref:r,tabIndex:-1,children:[u("h2",{class:"\
name",children:v.processes[n]}),v.timeline&&u("p",{children:u("a",{href:C.timeline("rank",n),children:"Its lanes on the timeline"})}),u(z,{heads:["Kernel","#Her\
e","#Median","#Difference"],rows:o.map(a=>[Ni(a),H(a.times[n]),H(a.median),qe(i(a))])})]})}function Ci({title:e,kernels:n,last:t}){let r=n.map(i=>[Ni(i),i.ranks,
...[i.least,i.median,i.most].map(H),K((i.most-i.least)/Math.max(i.median,1)),u(re,{process:i.straggler})]);return r.length>0&&u(A,{title:e,children:u(z,{heads:[
"Kernel","#Ranks","#Least","#Median","#Most","#Spread",t],rows:r})})}function $i({ranks:e,route:n}){let t=v.processes.length,r=Math.max(1,...e.compute),i=n.page===
"rank"?n.number:null;return u(k,{children:[u(A,{title:"Ranks",children:[e.stragglers.map(([o,a])=>u("p",{class:"verdict",children:["Straggler: ",u(re,{process:o}),
": ",a,"."]})),e.stragglers.length===0&&u("p",{class:"verdict",children:"No rank stands out."}),u("p",{class:"soft",children:"Each rank's time in kernels other \
than collectives:"}),u("div",{class:"bars columns",children:De.map(o=>u(k,{children:[u(re,{process:o}),u(me,{share:e.compute[o]/r}),u("span",{class:"number",children:H(
e.compute[o])})]}))})]}),i!==null&&(i<t?u(Ua,{ranks:e,process:i,route:n}):u(se,{thing:"rank",number:i,total:t})),u(Ci,{title:"Compute kernels: each rank's total\
 time",kernels:e.kernels.filter(o=>!o.isCollective),last:"Slowest"}),u(Ci,{title:"Collectives: their time includes waiting, so the straggler has the shortest",kernels:e.
kernels.filter(o=>o.isCollective),last:"Last to arrive"})]})}var ja={0:"",3:"",1:"#0e6f7a",2:"#57617a",4:"#7a4fb0",5:"#8a5a00",6:"#6b6b6b",7:"#b3391c"},_t=class{constructor(n,t,r){this.pen=n;this.width=t;this.scene=r;this.
perPixel=(r.view[1]-r.view[0])/t}pen;width;scene;perPixel;x(n){return Math.max(-1,Math.min(this.width+1,(n-this.scene.view[0])/this.perPixel))}timeAt(n){return this.
scene.view[0]+n*this.perPixel}colour(n){return getComputedStyle(this.pen.canvas).getPropertyValue(n)}row({top:n,items:t}){let{pen:r}=this,{items:i,view:o}=this.
scene,a=r.globalAlpha;for(let s=i.firstFrom(t,o[0]);s<t.length&&i.start(t[s])<=o[1];){let l=t[s],c=this.x(i.start(l)),f=this.x(i.end(l))-c;r.globalAlpha=i.type(
l)===7&&f<1?a*Math.max(.15,f):a,r.fillStyle=ja[i.type(l)]||Pe(i.kind(l)),r.fillRect(c,n+1,Math.max(1,f-.5),ye-3),f>36&&(r.fillStyle="#fff",r.fillText(i.name(l).
slice(0,(f-6)/6.5),c+4,n+15,f-8)),s=i.firstFrom(t,this.timeAt(Math.floor(c+f)+1),s+1)}r.globalAlpha=a}track(n){let{pen:t}=this,[r,i]=[n.top+5,n.top+je-3];t.fillStyle=
this.colour("--rule");for(let s of[r,i])t.fillRect(0,s,this.width,1);t.fillStyle=this.colour("--accent");for(let s=0;s<this.width;++s){let l=Dn(n,[this.timeAt(s),
this.timeAt(s+1)]);l!==null&&t.fillRect(s,i,1,(r-i)*Math.min(l,100)/100)}let[o,a]=[this.colour("--rule"),this.colour("--ink")];for(let[s,l]of wi(n,this.scene.view)){
let c=this.x(l)-this.x(s);t.fillStyle=o,t.fillRect(this.x(s),r,c,i-r),t.fillStyle=a,c>50&&t.fillText("no data",this.x(s)+c/2-20,i-14)}}overlays(){let{pen:n}=this,
{items:t,layout:r,chosen:i,measured:o}=this.scene,a=i===null?void 0:r.rows.find(s=>s.items.includes(i));if(i!==null&&a){let s=this.x(t.start(i));n.strokeStyle=this.
colour("--ink"),n.lineWidth=2,n.strokeRect(s-1,a.top,this.x(t.end(i))-s+2,ye-1)}o&&(n.globalAlpha=.2,n.fillStyle=this.colour("--accent"),n.fillRect(this.x(o[0]),
0,this.x(o[1])-this.x(o[0]),r.height))}};function Ti(e,n){let t=e.clientWidth;e.width=t*devicePixelRatio,e.height=n.layout.height*devicePixelRatio;let r=e.getContext(
"2d");if(!r||t===0)return;r.scale(devicePixelRatio,devicePixelRatio),r.font="11px system-ui, sans-serif";let i=new _t(r,t,n);r.globalAlpha=n.marked?.25:1;for(let o of n.
layout.rows)i.row(o);r.globalAlpha=1;for(let o of n.marked??[])i.row(o);for(let o of n.layout.tracks)i.track(o);i.overlays()}function Va({items:e,layout:{rows:n},view:t,chosen:r},i){let o=r===null?-1:n.findIndex(l=>l.items.includes(r));if(r===null||o<0)return n.length>0?e.nearest(n[0].
items,t[0]):void 0;let a=n[o].items;if(i==="ArrowLeft"||i==="ArrowRight")return a[a.indexOf(r)+(i==="ArrowLeft"?-1:1)];let s=n[o+(i==="ArrowUp"?-1:1)];return s&&
e.nearest(s.items,e.start(r))}function Xa(e,n,t){let{items:r,view:i,chosen:o}=n,a=h=>t.setView([i[0]+h*(i[1]-i[0]),i[1]+h*(i[1]-i[0])]),s=()=>t.choose(Va(n,e.key)??
o,!0),l=()=>{o!==null&&r.kind(o)>=0?location.hash=C.kernel(r.kind(o)):o!==null&&r.lines(o).length>0&&(location.hash=C.line(r.lines(o)[0]))},c={w:()=>t.zoom(.5),
"+":()=>t.zoom(.5),"=":()=>t.zoom(.5),s:()=>t.zoom(2),"-":()=>t.zoom(2),a:()=>a(-.2),d:()=>a(.2),f:t.fitChosen,0:()=>t.setView(r.whole),ArrowLeft:s,ArrowRight:s,
ArrowUp:s,ArrowDown:s,Enter:l,Escape:()=>{t.choose(null,!1),t.setMeasured(null)}},f=e.ctrlKey||e.metaKey||e.altKey?void 0:c[e.key];f&&e.preventDefault(),f?.()}function Ai({
scene:e,controls:n}){let{items:t,layout:r,view:i,marked:o,chosen:a,measured:s}=e,l=X(null),c=X(null);j(()=>{let _=l.current;if(!_)return;let g=()=>Ti(_,{items:t,
layout:r,view:i,marked:o,chosen:a,measured:s});return g(),addEventListener("resize",g),addEventListener("themechange",g),()=>{removeEventListener("resize",g),removeEventListener(
"themechange",g)}},[t,r,i,o,a,s]);let f=()=>(i[1]-i[0])/(l.current?.clientWidth??1),h=_=>{let g=_.currentTarget.getBoundingClientRect();return{x:_.clientX-g.left,
y:_.clientY-g.top,at:i[0]+(_.clientX-g.left)*f()}},d=_=>{let{y:g,at:p}=h(_),S=r.rows.find(({top:E})=>E<=g&&g<E+ye),M=S?t.nearest(S.items,p):-1,T=3*f();return M>=
0&&t.start(M)-T<=p&&p<=t.end(M)+T?M:null},m=_=>{let{y:g,at:p}=h(_),S=d(_),M=r.tracks.find(({top:E})=>E<=g&&g<E+je);if(S!==null)return`${t.name(S)}${t.length(S)>
0?`: ${F(t.length(S))}`:""}`;if(!M)return"";let T=Dn(M,[p,p+f()]);return`${M.name} at ${Fe(p,f())}: ${T===null?"no data":`${T.toFixed(0)}% of peak`}`},y=_=>{_.button===
0&&(c.current={x:h(_).x,view:i,measures:_.shiftKey,hasMoved:!1},l.current?.setPointerCapture(_.pointerId))},w=_=>{let p=c.current;if(!p)return n.setPointed(m(_));
let{x:S,at:M}=h(_);if(p.hasMoved||=Math.abs(S-p.x)>3,!p.hasMoved)return;let T=(S-p.x)*f();p.measures?n.setMeasured([Math.min(M,M-T),Math.max(M,M-T)]):n.setView(
[p.view[0]-T,p.view[1]-T])},b=_=>{c.current?.hasMoved===!1&&(n.choose(d(_),!1),n.setMeasured(null)),c.current=null},x=_=>{let g=Math.abs(_.deltaX)>Math.abs(_.deltaY);
!_.ctrlKey&&!_.metaKey&&!g||(_.preventDefault(),g?n.setView([i[0]+_.deltaX*f(),i[1]+_.deltaX*f()]):n.zoom(Math.exp(Math.max(-.5,Math.min(.5,_.deltaY/100))),h(_).
at))};return u("div",{class:"lanes",style:{height:`${r.height}px`},children:[u("div",{class:"labels",children:r.labels.map(({top:_,text:g,process:p,isTrack:S})=>u(
"div",{class:p!==void 0?"rank":S?"track":"",style:{top:`${_}px`},title:g,children:[p===void 0?u("span",{children:g}):u(re,{process:p}),S&&u("small",{children:["\
100%",u("br",{}),"0"]})]}))}),u("canvas",{ref:l,tabIndex:0,role:"application","aria-label":"Timeline","aria-describedby":"timeline-keys",onPointerDown:y,onPointerMove:w,
onPointerUp:b,onPointerCancel:()=>c.current=null,onPointerLeave:()=>n.setPointed(""),onWheel:x,onKeyDown:_=>Xa(_,e,n)})]})}var yt=32;function Li(e,[n,t]){let i=Math.min(Math.max(t-n,100),e[1]-e[0]),o=Math.max(e[0],Math.min(n,e[1]-i));return[o,o+i]}function Ga({view:e}){let n=Ee(e,[0,
100]),t=n.ticks(innerWidth<1e3?4:7);return u("div",{class:"ruler","aria-hidden":"true",children:t.filter(r=>n(r)<92).map(r=>u("span",{style:{left:`${n(r)}%`},children:r===
0?"0":Fe(r,t[1]-t[0]||1)}))})}function Ya({items:e,item:n}){let[t,r,i]=[e.kind(n),e.length(n),e.lines(n).at(0)],o=e.type(n);return u(k,{children:[o===7&&"Idle: ",
o===3&&"The launch of ",u("b",{children:t>=0?u(we,{kind:t}):e.name(n)}),r>0&&`, ${F(r)}`,", at ",Fe(e.start(n),1e3),i!==void 0&&u(k,{children:[" \xB7 ",u(V,{line:i})]}),
v.processes.length>1&&u(k,{children:[" \xB7 ",u(re,{process:e.process(n)})]})]})}function Qa({items:e,processes:n}){let{longestGaps:r}=e.timeline,i=v.processes.
length>1,o=[...r.entries()].filter(([,a])=>n.includes(a.process)).sort(([,a],[,s])=>s.ns-a.ns).slice(0,10).map(([a,s])=>[u("a",{href:C.timeline("gap",a),children:F(
s.ns)}),F(s.start),s.after,s.before,...i?[u(re,{process:s.process})]:[]]);return o.length>0&&u(A,{title:"The longest gaps",children:[u(z,{heads:["#Idle","#At","\
After","Before",...i?["Rank"]:[]],rows:o}),u("p",{class:"soft",children:"These lengths leave out what warpscope's own work added. The timeline shows gaps as the\
y were traced."})]})}function Ei({timeline:e,route:n}){let t=In(e),r=q(()=>Mi(t,n),[t,n]),[i,o]=D(Li(t.whole,r.view)),[a,s]=D(r.chosen),[l,c]=D(null),[f,h]=D(""),
d=p=>o(Li(t.whole,p));j(()=>{d(r.view),s(r.chosen),scrollTo(0,0)},[r]);let m=q(()=>r.process<0?De.slice(0,yt):[r.process],[r.process]),y=q(()=>t.layOut(m),[t,m]),
w=q(()=>{let p=new Set(r.matches);return r.matches&&y.rows.map(({top:S,items:M})=>({top:S,items:M.filter(T=>p.has(T))}))},[y,r]),b=p=>[t.start(p),t.end(p)],x={setView:d,
setMeasured:c,setPointed:h,zoom(p,S){let M=a!==null&&t.start(a)>=i[0]&&t.start(a)<=i[1],T=S??(M?t.start(a):(i[0]+i[1])/2);d([T+(i[0]-T)*p,T+(i[1]-T)*p])},choose(p,S){
if(s(p),p===null||!S||t.end(p)>i[0]&&t.start(p)<i[1])return;let M=(i[1]-i[0])/2;d([t.start(p)-M,t.start(p)+M])},fitChosen(){let p=l??(a===null?null:b(a));p&&d(Ve(
p,2))}},_=p=>{let S=r.matches??[],M=S.at((S.indexOf(a??-1)+p)%S.length);M!==void 0&&(s(M),d(Ve(b(M),8)))},g=v.processes.length>1;return u(k,{children:[u("sectio\
n",{"aria-label":"Timeline",class:"timeline",children:[u("h2",{children:"Timeline"}),u(G,{texts:[...m.length===1?e.facts.filter(([p])=>p===m[0]).map(([,p])=>p):
[],...e.notes]}),v.step&&u("p",{class:"soft",children:"This is one traced step. Tracing slows the host, so its gaps are longer than in the step's own figures."}),
r.process<0&&v.processes.length>yt&&u("p",{class:"soft",children:["The first ",yt," ranks are shown. Choose another from the list."]}),u("div",{class:"pinned",children:[
u("div",{class:"tools",children:[u("button",{type:"button",onClick:()=>x.zoom(.5),children:"Zoom in"}),u("button",{type:"button",onClick:()=>x.zoom(2),children:"\
Zoom out"}),u("button",{type:"button",onClick:x.fitChosen,disabled:a===null&&!l,children:"Fit chosen"}),u("button",{type:"button",onClick:()=>d(t.whole),children:"\
Reset"}),g&&u("select",{"aria-label":"Rank",value:r.process,onChange:p=>location.hash=C.timeline("rank",Number(p.currentTarget.value)),children:[u("option",{value:-1,
children:"All ranks"}),De.map(p=>u("option",{value:p,children:v.processes[p]}))]}),r.matches&&u(k,{children:[u("span",{children:[$(r.matches.length)," marked"]}),
u("button",{type:"button",onClick:()=>_(-1),children:"Previous"}),u("button",{type:"button",onClick:()=>_(1),children:"Next"}),u("a",{href:"#timeline",children:"\
Clear"})]})]}),u("p",{class:"chosen-item",role:"status",children:[l&&u(k,{children:["Measured: ",u("b",{children:F(l[1]-l[0])}),". "]}),a!==null?u(Ya,{items:t,item:a}):
!l&&u("span",{class:"soft",children:"Click an item to see what it is."})]}),u("p",{class:"pointed soft",children:f}),u(Ga,{view:i})]}),u(Ai,{scene:{items:t,layout:y,
view:i,marked:w,chosen:a,measured:l},controls:x}),u("p",{class:"soft",id:"timeline-keys",children:"Drag to move, Shift and drag to measure, Ctrl and the wheel t\
o zoom. With the keyboard: W and S zoom, A and D move, the arrows choose, F fits, Enter opens and 0 resets."})]}),u(Qa,{items:t,processes:m})]})}function Za(){let{diff:e,step:n,ranks:t,timeline:r,flame:i,roofline:o}=v;if(e)return[{name:"Diff",pages:["diff"],show:l=>u(Yt,{diff:e,route:l})}];let a={name:n?
"Step":"Overview",pages:[n?"step":"overview","line"],show:l=>l.page==="line"?u(Ri,{number:l.number}):u(ki,{})},s=n?[a]:[];return t&&s.push({name:"Ranks",pages:[
"ranks","rank"],show:l=>u($i,{ranks:t,route:l})}),r&&s.push({name:"Timeline",pages:["timeline"],show:l=>u(Ei,{timeline:r,route:l})}),s.push({name:"Kernels",pages:[
"kernels","kernel"],show:l=>u(mi,{route:l})}),!n&&(i||o||v.lines.length>0)&&s.push(a),s}function Ja(){document.documentElement.classList.toggle("dark"),dispatchEvent(
new Event("themechange"))}var qn=Za();function es(){let e=Gt(),n=qn.find(({pages:t})=>t.includes(e.page))??qn[0];return j(()=>{(e.page==="kernel"?e.part==="":e.
page==="line"||e.number===null)&&scrollTo(0,0)},[e]),u(k,{children:[u("header",{children:[u("h1",{children:["warp",u("b",{children:"scope"})]}),u("nav",{class:"\
tools","aria-label":"Views",children:qn.length>1&&qn.map(t=>u("a",{href:`#${t.pages[0]}`,"aria-current":t===n?"page":void 0,children:t.name}))}),u("div",{class:"\
run",children:[u("code",{children:v.title}),u("span",{class:"soft",children:v.subtitle})]}),u("button",{id:"theme",type:"button",onClick:Ja,children:"Light / da\
rk"})]}),u("main",{children:[v.notes.length>0&&u("details",{class:"notes",open:v.notes.length<3,children:[u("summary",{class:"WRN",children:["Notes on this repo\
rt: ",v.notes.length]}),u(G,{texts:v.notes,tone:"WRN"})]}),n.show(e)]})]})}document.title=`warpscope: ${v.title}`;document.documentElement.classList.toggle("dar\
k",matchMedia("(prefers-color-scheme: dark)").matches);history.scrollRestoration="manual";Lt(u(es,{}),document.getElementById("page"));})();
